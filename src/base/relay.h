#pragma once

#include <condition_variable>
#include <mutex>
#include <utility>

namespace gemello {

/// Hands batches from one thread to another. Each side swaps its batch for one that the other has done with, so that
/// their memory goes round.
template <class Batch>
class Relay {
public:
    /// Waits for room. False if the relay is closed.
    bool send(Batch& batch) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return !full_ || closed_; });
        return !closed_ && exchange(batch, lock);
    }

    /// Waits for a batch. False if the relay is closed and empty.
    bool receive(Batch& batch) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return full_ || closed_; });
        return full_ && exchange(batch, lock);
    }

    void close() {
        const std::scoped_lock lock(mutex_);
        closed_ = true;
        changed_.notify_all();
    }

private:
    bool exchange(Batch& batch, std::unique_lock<std::mutex>& lock) {
        std::swap(batch, held_);
        full_ = !full_;
        lock.unlock();
        changed_.notify_all();
        return true;
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    Batch held_;
    bool full_ = false;
    bool closed_ = false;
};

}  // namespace gemello
