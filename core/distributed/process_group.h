#pragma once

#include <QByteArrayList>
#include <QString>

#include <future>
#include <memory>

namespace pupil {

/// The processes of one data-parallel job. All must call sum(), broadcast() and gather() in the same order.
/// Those throw an Error once another worker has failed, ended or kept the first one waiting too long.
class ProcessGroup {
public:
    struct Place {
        int rank = 0; ///< The first worker, which alone writes, has 0.
        int size = 1;
        int localRank = 0; ///< Among the workers on this machine.
        int localSize = 1;
    };

    ProcessGroup() = default;
    ProcessGroup(const ProcessGroup&) = delete;
    ProcessGroup& operator=(const ProcessGroup&) = delete;
    virtual ~ProcessGroup() = default;

    [[nodiscard]] virtual Place place() const = 0;
    /// Adds up all workers' values in place, while the caller goes on.
    [[nodiscard]] virtual std::future<void> sum(std::shared_ptr<float> values, qint64 count) = 0;
    virtual QByteArray broadcast(const QByteArray& bytes) = 0;  ///< Everyone gets the first worker's.
    virtual QByteArrayList gather(const QByteArray& bytes) = 0; ///< The first worker gets everyone's.

    /// For the others: hands the first worker a failure, and waits to be ended.
    virtual void giveUp(const QString& message) = 0;
    virtual void leave() = 0;           ///< When all went well.
    virtual void abort(int status) = 0; ///< Ends every worker, this one included.
};

/// What the MPI module exports, by the name that launch.cpp looks for.
using JoinProcessGroup = ProcessGroup* (*)();

} // namespace pupil
