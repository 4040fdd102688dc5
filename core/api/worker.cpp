#include "core/api/worker.h"

#include "core/device/drivers.h"
#include "core/device/machine.h"
#include "core/embeddings/embedding.h"
#include "core/task/task_definition.h"
#include "core/task/trainer.h"
#include "core/vision/file_pass.h"

#include <ATen/Parallel.h>

namespace pupil {
namespace {

std::unique_ptr<Trainer> joinTraining(const QByteArray& details, Job& job) {
    WorkerSetup setup = workerSetupFrom(details);
    MachineSettings& machine = setup.plan.settings.machine;
    machine.device = deviceOfWorker(machine.device, placeOf(job).localRank);
    at::set_num_threads(machine.threads.value_or(at::get_num_threads()));
    return setup.plan.settings.definition().joinTrainer(setup, job);
}

void followFirstWorker(Job& job) {
    std::unique_ptr<Trainer> trainer;
    for (;;) {
        const auto [instruction, details] = awaitInstruction(*job.processGroup);
        if (instruction == Instruction::Leave) {
            return;
        }
        if (instruction == Instruction::Embed) {
            helpToEmbed(details, job);
        } else if (instruction == Instruction::Predict) {
            helpToPredict(details, job);
        } else if (instruction == Instruction::Prepare) {
            trainer.reset();
            trainer = joinTraining(details, job);
        } else if (trainer) {
            trainer->obey(instruction, details);
        }
    }
}

} // namespace

int runInProcessGroup(ProcessGroup* processGroup, const std::function<int()>& command) {
    if (processGroup == nullptr) {
        return command();
    }
    Job job;
    job.processGroup = processGroup;
    at::set_num_threads(threadsForEachOf(processGroup->place().localSize));
    try {
        if (processGroup->place().rank > 0) {
            followFirstWorker(job);
        } else if (const int status = command(); status != EXIT_SUCCESS) {
            processGroup->abort(status);
        }
        instruct(job, Instruction::Leave);
    } catch (const std::exception&) {
        const QString message =
            fill(tr("Worker %1 of %2, on %3: %4"), processGroup->place().rank + 1, processGroup->place().size,
                 QSysInfo::machineHostName(), currentError().message());
        qWarning("%s", qUtf8Printable(message));
        processGroup->place().rank > 0 ? processGroup->giveUp(message) : processGroup->abort(EXIT_FAILURE);
        std::_Exit(EXIT_FAILURE); // MPI cannot be left in good order
    }
    processGroup->leave();
    return EXIT_SUCCESS;
}

} // namespace pupil
