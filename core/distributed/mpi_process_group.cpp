// A module of its own, so that only workers load MPI's two dozen libraries and their signal handlers.

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/distributed/process_group.h"

#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QThreadPool>

#include <mpi.h>

#include <csignal>
#include <thread>

namespace pupil {
namespace {

using namespace std::chrono_literals;

constexpr int failureTag = 1;
std::atomic<int> signalCaught = 0;

Error lost(const QString& cause) {
    return {cause, tr("Look for the reason on that worker's machine."), Error::Kind::Failure};
}

void require(int code) {
    if (code != MPI_SUCCESS) {
        std::array<char, MPI_MAX_ERROR_STRING> text{};
        int length = 0;
        MPI_Error_string(code, text.data(), &length);
        throw lost(fill(tr("A worker can no longer be reached (%1)."),
                        QString::fromUtf8(text.data()).section(u'\n', 0, 0)));
    }
}

/// Launchers send SIGUSR1 when a process of the job has died, and schedulers SIGTERM before they kill.
void catchSignals() {
    const auto note = [](int caught) { signalCaught = caught; };
    std::ignore = std::signal(SIGTERM, note);
#ifdef SIGUSR1
    std::ignore = std::signal(SIGUSR1, note);
#endif
}

class MpiProcessGroup final : public ProcessGroup {
public:
    MpiProcessGroup() {
        int threading = 0;
        require(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &threading));
        require(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN));
        MPI_Comm here{};
        require(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &here));
        MPI_Comm_rank(MPI_COMM_WORLD, &m_place.rank);
        MPI_Comm_size(MPI_COMM_WORLD, &m_place.size);
        MPI_Comm_rank(here, &m_place.localRank);
        MPI_Comm_size(here, &m_place.localSize);
        MPI_Comm_free(&here);
        catchSignals();
        m_thread.setMaxThreadCount(1);
        m_thread.setExpiryTimeout(-1);
    }

    [[nodiscard]] Place place() const override { return m_place; }

    std::future<void> sum(std::shared_ptr<float> values, qint64 count) override {
        return post([this, values, count] {
            m_inFlight = values;
            await(MPI_Iallreduce, MPI_IN_PLACE, values.get(), static_cast<int>(count), MPI_FLOAT, MPI_SUM);
            m_inFlight.reset();
        });
    }

    QByteArray broadcast(const QByteArray& bytes) override {
        QByteArray all = bytes;
        post([&] {
            auto count = static_cast<int>(all.size());
            await(MPI_Ibcast, &count, 1, MPI_INT, 0);
            all.resize(count);
            await(MPI_Ibcast, all.data(), count, MPI_BYTE, 0);
        }).get();
        return all;
    }

    QByteArrayList gather(const QByteArray& bytes) override {
        QByteArrayList parts;
        post([&] {
            const auto count = static_cast<int>(bytes.size());
            std::vector<int> counts(m_place.size);
            await(MPI_Igather, &count, 1, MPI_INT, counts.data(), 1, MPI_INT, 0);
            std::vector<int> starts{0};
            for (const int each : counts) {
                starts.push_back(starts.back() + each);
            }
            QByteArray all(starts.back(), '\0');
            await(MPI_Igatherv, bytes.data(), count, MPI_BYTE, all.data(), counts.data(), starts.data(),
                  MPI_BYTE, 0);
            for (int rank = 0; rank < m_place.size && m_place.rank == 0; ++rank) {
                parts << all.sliced(starts[rank], counts[rank]);
            }
        }).get();
        return parts;
    }

    void giveUp(const QString& message) override {
        if (signalCaught != 0) {
            return;
        }
        stopWaiting();
        const QByteArray bytes = message.toUtf8().left(2000);
        MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, 0, failureTag, MPI_COMM_WORLD);
        // If this worker ended now, the launcher might kill the first before it has saved a checkpoint.
        for (const QDeadlineTimer deadline(m_patience); signalCaught == 0 && !deadline.hasExpired();) {
            int arrived = 0;
            MPI_Iprobe(0, failureTag, MPI_COMM_WORLD, &arrived, MPI_STATUS_IGNORE); // lets the message out
            std::this_thread::sleep_for(20ms);
        }
    }

    void leave() override {
        stopWaiting();
        MPI_Finalize();
    }

    void abort(int status) override {
        stopWaiting();
        // The launcher drops what it has not yet read of this process's output, which is the reason.
        std::this_thread::sleep_for(1s);
        MPI_Abort(MPI_COMM_WORLD, status);
    }

private:
    /// MPI moves data only while it is being called, so one thread does nothing else.
    std::future<void> post(const std::function<void()>& work) {
        const auto task = std::make_shared<std::packaged_task<void()>>([this, work] {
            if (m_failure) {
                throw Error(*m_failure);
            }
            try {
                work();
            } catch (const Error& error) {
                m_failure = error;
                throw;
            }
        });
        m_thread.start([task] { (*task)(); });
        return task->get_future();
    }

    void stopWaiting() {
        m_isLeaving = true;
        m_thread.waitForDone();
    }

    /// MPI's own waits spin, which would take a core from the arithmetic, and never end if a worker has died.
    void await(auto begin, auto... arguments) {
        MPI_Request request{};
        require(begin(arguments..., MPI_COMM_WORLD, &request));
        QElapsedTimer timer;
        timer.start();
        for (int done = 0; require(MPI_Test(&request, &done, MPI_STATUS_IGNORE)), done == 0;) {
            requireWorkersAlive(timer.durationElapsed());
            std::this_thread::sleep_for(timer.durationElapsed() < 1s ? 20us : 1ms);
        }
    }

    void requireWorkersAlive(std::chrono::nanoseconds waited) const {
        if (signalCaught == SIGTERM) {
            throw Error(
                tr("The workers were told to end."),
                tr("A scheduler does that at a job's time limit, or when one of its processes has died."),
                Error::Kind::Failure);
        }
        if (signalCaught != 0 || m_isLeaving) {
            throw lost(tr("A worker has died, so the others have stopped."));
        }
        if (m_place.rank != 0) {
            return; // the first worker may be scanning, or paused
        }
        int arrived = 0;
        MPI_Status status{};
        require(MPI_Iprobe(MPI_ANY_SOURCE, failureTag, MPI_COMM_WORLD, &arrived, &status));
        if (arrived != 0) {
            std::array<char, 2048> text{};
            require(MPI_Recv(text.data(), text.size() - 1, MPI_BYTE, status.MPI_SOURCE, failureTag,
                             MPI_COMM_WORLD, MPI_STATUS_IGNORE));
            throw Error(QString::fromUtf8(text.data()), {}, Error::Kind::Failure);
        }
        if (waited > m_patience) {
            throw lost(fill(tr("A worker has not answered for %1."),
                            durationText(static_cast<double>(m_patience.count()))));
        }
    }

    Place m_place;
    std::chrono::seconds m_patience{qEnvironmentVariableIntValue("PUPIL_WORKER_SECONDS") > 0
                                        ? qEnvironmentVariableIntValue("PUPIL_WORKER_SECONDS")
                                        : 600};
    std::atomic<bool> m_isLeaving = false;
    std::optional<Error> m_failure;
    std::shared_ptr<float> m_inFlight; ///< After a failure MPI may still write there.
    QThreadPool m_thread;
};

} // namespace
} // namespace pupil

extern "C" Q_DECL_EXPORT pupil::ProcessGroup* pupilJoinProcessGroup() {
    return new pupil::MpiProcessGroup;
}
