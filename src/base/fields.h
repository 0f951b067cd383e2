#pragma once

/// Lists the members of a record that are stored or sent. Their names are the stored format, so none may be renamed.
/// A member may be a number, enum, string, `Seconds`, `Instant` or record, or an optional, vector, map by string,
/// variant or shared pointer of those.
#define GEMELLO_FIELDS(...)                      \
    static constexpr const char* field_names() { \
        return #__VA_ARGS__;                     \
    }                                            \
    template <class Visit>                       \
    void visit_fields(Visit visit) const {       \
        visit(__VA_ARGS__);                      \
    }
