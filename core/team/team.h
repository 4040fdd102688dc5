#pragma once

#include <QByteArrayList>
#include <QString>

#include <future>
#include <memory>

namespace pupil {

/// The processes of one data-parallel job. All must call sum(), broadcast() and gather() in the same order.
/// Those throw an Error once another worker has failed, ended or kept the first one waiting too long.
class Team {
public:
    struct Place {
        int rank = 0; ///< The first worker, which alone writes, has 0.
        int size = 1;
        int rankHere = 0; ///< Among the workers on this machine.
        int sizeHere = 1;
    };

    Team() = default;
    Team(const Team&) = delete;
    Team& operator=(const Team&) = delete;
    virtual ~Team() = default;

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

/// What the MPI module exports, under the name "pupilJoinTeam".
using JoinTeam = Team* (*)();

} // namespace pupil
