#include "core/distributed/sharing.h"

namespace pupil {

ProcessGroup::Place placeOf(const Job& job) {
    return job.processGroup != nullptr ? job.processGroup->place() : ProcessGroup::Place();
}

void instruct(Job& job, Instruction instruction, const std::function<QByteArray()>& details) {
    if (job.processGroup != nullptr && job.processGroup->place().rank == 0) {
        job.processGroup->broadcast(pack(instruction, details ? details() : QByteArray()));
    }
}

std::pair<Instruction, QByteArray> awaitInstruction(ProcessGroup& processGroup) {
    std::pair<Instruction, QByteArray> instruction;
    unpack(processGroup.broadcast({}), instruction.first, instruction.second);
    return instruction;
}

Shards::Shards(qsizetype count, int batchSize, Job& job)
    : m_count(static_cast<int>(count)), m_batchSize(batchSize), m_job(job) {
    const ProcessGroup::Place place = placeOf(job);
    for (int item = 0; item < m_count; ++item) {
        if (item / batchSize % place.size == place.rank) {
            m_own.push_back(item);
        }
    }
}

void Shards::run(const QString& stage, const std::function<QByteArray(int)>& make,
                 const std::function<void(int, const QByteArray&)>& take) const {
    const ProcessGroup::Place place = placeOf(m_job);
    for (int round = 0; round < m_count; round += place.size * m_batchSize) {
        m_job.report(stage, round, m_count);
        const int count = std::min(m_batchSize, m_count - round - place.rank * m_batchSize);
        const QByteArray made = count > 0 ? make(count) : QByteArray();
        for (int first = round; const QByteArray& result : m_job.processGroup != nullptr
                                                               ? m_job.processGroup->gather(made)
                                                               : QByteArrayList{made}) {
            if (first < m_count) {
                take(first, result);
            }
            first += m_batchSize;
        }
    }
}

} // namespace pupil
