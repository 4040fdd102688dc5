#pragma once

#include <QThread>

#include <chrono>
#include <condition_variable>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace pupil {

/// Threads for decoding images when the user has not chosen a number.
[[nodiscard]] inline int defaultLoaderThreads() {
    return std::clamp(QThread::idealThreadCount(), 1, 8);
}

/// Makes the values numbered first...end - 1 on several threads, at most `ahead` before they are wanted,
/// and hands them over in order. The number of threads therefore cannot change what the caller sees.
template <class Value>
class Prefetcher {
public:
    struct Plan {
        qint64 first = 0;
        qint64 end = 0;
        int threads = defaultLoaderThreads();
        int ahead = threads + 1;
    };

    Prefetcher(const Plan& plan, std::function<Value(qint64)> make)
        : m_plan(plan), m_make(std::move(make)), m_taken(plan.first), m_begun(plan.first) {
        for (int i = 0; i < plan.threads; ++i) {
            m_threads.emplace_back([this] { work(); });
        }
    }

    ~Prefetcher() {
        {
            const std::scoped_lock lock(m_mutex);
            m_plan.end = m_begun;
        }
        m_changed.notify_all();
        for (std::thread& thread : m_threads) {
            thread.join();
        }
    }

    /// The number of the value that take() gives next.
    [[nodiscard]] qint64 position() const { return m_taken; }

    /// How long take() has blocked, in all.
    [[nodiscard]] double secondsWaited() const { return m_waited.count(); }

    /// Throws what making that value threw.
    Value take() {
        const auto began = std::chrono::steady_clock::now();
        std::unique_lock lock(m_mutex);
        m_changed.wait(lock, [this] { return m_values.contains(m_taken); });
        auto value = std::move(m_values.extract(m_taken++).mapped());
        lock.unlock();
        m_changed.notify_all();
        value.wait();
        m_waited += std::chrono::steady_clock::now() - began;
        return value.get();
    }

private:
    void work() {
        for (;;) {
            std::unique_lock lock(m_mutex);
            m_changed.wait(lock,
                           [this] { return m_begun >= m_plan.end || m_begun < m_taken + m_plan.ahead; });
            if (m_begun >= m_plan.end) {
                return;
            }
            const qint64 number = m_begun++;
            std::packaged_task<Value(qint64)> task(std::ref(m_make));
            m_values.emplace(number, task.get_future());
            lock.unlock();
            m_changed.notify_all();
            task(number);
        }
    }

    Plan m_plan;
    std::function<Value(qint64)> m_make;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::map<qint64, std::future<Value>> m_values;
    qint64 m_taken;
    qint64 m_begun;
    std::chrono::duration<double> m_waited{};
    std::vector<std::thread> m_threads;
};

} // namespace pupil
