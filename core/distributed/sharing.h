#pragma once

// The first worker runs a command as if it were alone. Where there is work to share, it tells the others,
// which do nothing else.

#include "core/distributed/packing.h"
#include "core/distributed/process_group.h"

namespace pupil {

enum class Instruction { Leave, Prepare, Load, Step, Validate, Embed, Predict };

[[nodiscard]] ProcessGroup::Place placeOf(const Job& job); ///< First of one, if there is no process group.

/// Does nothing unless this is the first of several workers.
void instruct(Job& job, Instruction instruction, const std::function<QByteArray()>& details = {});
[[nodiscard]] std::pair<Instruction, QByteArray> awaitInstruction(ProcessGroup& processGroup);

/// Gives whole batches of a list to the workers in turn. Each item goes to one worker, and in the same
/// batch as with no process group, so the results do not depend on how many there are.
class Shards {
public:
    Shards(qsizetype count, int batchSize, Job& job);

    [[nodiscard]] const std::vector<int>& own() const { return m_own; } ///< This worker's items, in order.

    /// Each worker calls `make` with the size of each of its batches. The first calls `take` with every
    /// batch's first item and result, in the list's order.
    void run(const QString& stage, const std::function<QByteArray(int count)>& make,
             const std::function<void(int first, const QByteArray&)>& take) const;

private:
    int m_count;
    int m_batchSize;
    Job& m_job;
    std::vector<int> m_own;
};

} // namespace pupil
