#include "core/runs/worker.h"

#include "core/device/drivers.h"
#include "core/device/machine.h"
#include "core/features/embedding.h"
#include "core/runs/subject.h"
#include "core/tasks/images/file_pass.h"
#include "core/tasks/network_task.h"

#include <ATen/Parallel.h>

namespace pupil {
namespace {

void serve(Job& job) {
    std::unique_ptr<NetworkTask> task;
    for (;;) {
        const auto [order, details] = awaitOrder(*job.team);
        if (order == Order::Leave) {
            return;
        }
        if (order == Order::Embed) {
            helpToEmbed(details, job);
        } else if (order == Order::Predict) {
            helpToPredict(details, job);
        } else if (order == Order::Prepare) {
            Invitation invitation = invitationFrom(details);
            invitation.config.device = deviceOfWorker(invitation.config.device, placeOf(job).rankHere);
            at::set_num_threads(invitation.config.threads.value_or(at::get_num_threads()));
            task.reset();
            task = joinTask(invitation, job);
        } else if (task) {
            task->obey(order, details);
        }
    }
}

} // namespace

int runInTeam(Team* team, const std::function<int()>& command) {
    if (team == nullptr) {
        return command();
    }
    Job job;
    job.team = team;
    at::set_num_threads(threadsForEachOf(team->place().sizeHere));
    try {
        if (team->place().rank > 0) {
            serve(job);
        } else if (const int status = command(); status != EXIT_SUCCESS) {
            team->abort(status);
        }
        instruct(job, Order::Leave);
    } catch (const std::exception&) {
        const QString message =
            fill(tr("Worker %1 of %2, on %3: %4"), team->place().rank + 1, team->place().size,
                 QSysInfo::machineHostName(), currentError().message());
        qWarning("%s", qUtf8Printable(message));
        team->place().rank > 0 ? team->giveUp(message) : team->abort(EXIT_FAILURE);
        std::_Exit(EXIT_FAILURE); // MPI cannot be left in good order
    }
    team->leave();
    return EXIT_SUCCESS;
}

} // namespace pupil
