# Writes the bytes of the file LIBRARY as the function of sshd_preload.h.
file(READ ${LIBRARY} bytes HEX)
string(REGEX REPLACE ".." "\\\\x\\0" bytes ${bytes})
file(WRITE sshd_preload_bytes.cpp "#include \"login/sshd_preload.h\"
std::string_view gemello::sshd_preload() {
    using namespace std::string_view_literals;
    return \"${bytes}\"sv;
}
")
