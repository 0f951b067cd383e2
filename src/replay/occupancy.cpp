#include "replay/occupancy.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/json_object.h"

namespace gemello {
namespace {

// What a run takes of the JSON.
constexpr std::size_t bytes_of_numbers = 40;
constexpr std::size_t bytes_of_usual_texts = 50;
constexpr std::size_t bytes_of_piece = 14;
constexpr std::size_t bytes_of_escape = 6;
constexpr std::size_t most_text_bytes = 64;

NodeRange span_of_scheduled_nodes(const Machine& machine) {
    const NodeSet nodes = scheduled_nodes(machine);
    return nodes.empty() ? NodeRange{0, 1} : NodeRange{nodes.ranges().front().first, nodes.ranges().back().end};
}

}  // namespace

Occupancy::Occupancy(const Machine& machine, std::int64_t start_s, std::size_t bytes)
    : machine_(machine),
      nodes_(span_of_scheduled_nodes(machine)),
      start_s_(start_s),
      room_(bytes),
      bytes_by_rank_(ranks) {}

template <class Pieces>
void Occupancy::sample(std::int64_t start_s, std::int64_t end_s, const Pieces& pieces) {
    if (!samples_) samples_.emplace(machine_, nodes_.end, start_s_, std::max<std::size_t>(room_ / 1000, 64));
    const OccupancySamples::Stay stay = samples_->stay(start_s, end_s);
    if (stay.empty()) return;
    for (const auto& piece : pieces) samples_->add(stay, piece.nodes, piece.cpus);
}

void Occupancy::add(const ChartedRun& run, std::span<const Share> shares) {
    // The turn parts runs that are all alike, so that some of them are kept.
    const auto turn = static_cast<float>(256 + runs_++ * 157 % 256);
    const float worth = turn * static_cast<float>(run.cpus) * static_cast<float>(run.end_s - run.start_s) /
                        static_cast<float>(bytes_of_numbers + bytes_of_usual_texts + bytes_of_piece * shares.size());
    const std::uint32_t rank = std::bit_cast<std::uint32_t>(worth) >> 15;
    rank < least_rank_ ? sample(run.start_s, run.end_s, shares) : keep(run, shares, rank);
}

void Occupancy::keep(const ChartedRun& run, std::span<const Share> shares, std::uint32_t rank) {
    const std::size_t first_letter = texts_.size();
    std::size_t bytes = bytes_of_numbers;
    for (const std::string_view text : run.texts) {
        const std::string_view shown = text.substr(0, most_text_bytes);
        texts_.append(shown) += '\t';
        for (char& letter : std::span(&texts_.back() - shown.size(), shown.size())) {
            if (static_cast<unsigned char>(letter) < ' ') letter = '?';
            bytes += letter == '<' || letter == '"' || letter == '\\' || (letter & 0x80) != 0 ? bytes_of_escape : 1;
        }
    }
    const std::size_t first_piece = pieces_.size();
    for (const Share& share : shares) pieces_.push_back({share.nodes, share.cpus});
    kept_.push_back({{run.submit_s, run.start_s, run.end_s, run.cpus, run.gpus},
                     rank,
                     static_cast<std::uint32_t>(texts_.size() - first_letter),
                     static_cast<std::uint32_t>(pieces_.size() - first_piece)});
    bytes += bytes_of_piece * shares.size();
    bytes_by_rank_[rank] += bytes;
    for (bytes_ += bytes; bytes_ > room_; ++least_rank_) {
        bytes_ -= bytes_by_rank_[least_rank_];
        lesser_bytes_ += bytes_by_rank_[least_rank_];
    }
    if (lesser_bytes_ > room_) drop_lesser_runs();
}

void Occupancy::drop_lesser_runs() {
    std::size_t letters = 0;
    std::size_t pieces = 0;
    const char* text = texts_.data();
    const Piece* piece = pieces_.data();
    for (const Kept& run : kept_) {
        if (run.rank < least_rank_) {
            sample(run.numbers[1], run.numbers[2], std::span(piece, run.piece_count));
        } else {
            std::memmove(texts_.data() + letters, text, run.text_size);
            std::memmove(pieces_.data() + pieces, piece, run.piece_count * sizeof(Piece));
            letters += run.text_size;
            pieces += run.piece_count;
        }
        text += run.text_size;
        piece += run.piece_count;
    }
    std::erase_if(kept_, [this](const Kept& run) { return run.rank < least_rank_; });
    texts_.resize(letters);
    pieces_.resize(pieces);
    lesser_bytes_ = 0;
}

std::string Occupancy::json() && {
    drop_lesser_runs();
    std::vector<std::int64_t> numbers;
    numbers.reserve(6 * kept_.size() + 3 * pieces_.size());
    auto piece = pieces_.begin();
    for (const Kept& run : kept_) {
        numbers.insert(numbers.end(), run.numbers.begin(), run.numbers.end());
        numbers.push_back(run.piece_count);
        for (const auto end = piece + run.piece_count; piece != end; ++piece) {
            const std::int64_t all =
                std::max<std::int64_t>(machine_.type_of(piece->nodes.first).slurm.tres[Tres::cpu], 1);
            numbers.insert(numbers.end(),
                           {piece->nodes.first, piece->nodes.size(), 1000 - 1000 * std::int64_t{piece->cpus} / all});
        }
    }
    std::string list = "[";
    for (const std::int64_t number : numbers) {
        const fmt::format_int digits(number);
        list.append(list.size() > 1 ? 1 : 0, ',').append(digits.data(), digits.size());
    }
    return JsonObject()
        .add("nodes", machine_.nodes.hostlist(NodeSet({0, nodes_.end})))
        .add("first_node", nodes_.first)
        .add("end_node", nodes_.end)
        .add("runs_in_all", runs_)
        .add("texts", std::move(texts_))
        .add_json("numbers", list + ']')
        .add_json("rest", samples_ ? samples_->json() : "null")
        .text();
}

}  // namespace gemello
