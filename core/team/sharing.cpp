#include "core/team/sharing.h"

namespace pupil {

Team::Place placeOf(const Job& job) {
    return job.team != nullptr ? job.team->place() : Team::Place();
}

void instruct(Job& job, Order order, const std::function<QByteArray()>& details) {
    if (job.team != nullptr && job.team->place().rank == 0) {
        job.team->broadcast(pack(order, details ? details() : QByteArray()));
    }
}

std::pair<Order, QByteArray> awaitOrder(Team& team) {
    std::pair<Order, QByteArray> order;
    unpack(team.broadcast({}), order.first, order.second);
    return order;
}

Deal::Deal(qsizetype count, int batchSize, Job& job)
    : m_count(static_cast<int>(count)), m_batchSize(batchSize), m_job(job) {
    const Team::Place place = placeOf(job);
    for (int item = 0; item < m_count; ++item) {
        if (item / batchSize % place.size == place.rank) {
            m_own.push_back(item);
        }
    }
}

void Deal::run(const QString& stage, const std::function<QByteArray(int)>& make,
               const std::function<void(int, const QByteArray&)>& take) const {
    const Team::Place place = placeOf(m_job);
    for (int round = 0; round < m_count; round += place.size * m_batchSize) {
        m_job.report(stage, round, m_count);
        const int count = std::min(m_batchSize, m_count - round - place.rank * m_batchSize);
        const QByteArray made = count > 0 ? make(count) : QByteArray();
        for (int first = round; const QByteArray& result :
                                m_job.team != nullptr ? m_job.team->gather(made) : QByteArrayList{made}) {
            if (first < m_count) {
                take(first, result);
            }
            first += m_batchSize;
        }
    }
}

} // namespace pupil
