#include "core/runs/out_of_process.h"

#include "core/base/files.h"
#include "core/device/crashes.h"
#include "core/distributed/launch.h"
#include "core/distributed/packing.h"
#include "core/jobs/child.h"
#include "core/runs/in_process.h"
#include "core/runs/planning.h"
#include "core/task/run_files.h"

#include <QTemporaryDir>

namespace pupil {
namespace {

constexpr QLatin1StringView requestFile("/errand");
constexpr QLatin1StringView resultFile("/result");
constexpr qint64 byteLimit = qint64{1} << 40;

/// A run or a rate search finds its plan, its settings and its data in a folder, named as a run's are.
struct WorkRequest {
    QString source;
    QStringList warnings;
    bool findsRate = false;
    RateSweep sweep;
    QByteArray request; ///< In place of either.
};

Error sudden(const Settings& settings, const QString& lastWords) {
    if (settings.machine.workers > 1) {
        return {tr("A worker has died, so the others have stopped."),
                tr("If memory ran out, use fewer workers. A run can be resumed from its last checkpoint."),
                Error::Kind::Failure};
    }
    noteCrash(settings.machine.device);
    return {fill(tr("The process that was training on %1 has crashed.%2"), settings.machine.device,
                 lastWords.isEmpty() ? QString() : fill(tr(" It said: \"%1\"."), lastWords)),
            tr("A run can be resumed from its last checkpoint, on another device too."), Error::Kind::Device};
}

/// Returns the failure that the child has told of, if any.
std::optional<Error> watch(Child& child, Job& job, const EventSink& sink) {
    std::optional<Error> failure;
    Progress progress{.stage = tr("Starting")};
    QByteArray told = "go";
    while (!child.hasEnded()) {
        const QJsonObject line = child.next().value_or(QJsonObject());
        if (const auto event = eventFromJson(line)) {
            sink(*event);
        } else if (line.contains("stage")) {
            progress = {line["stage"].toString(), line["done"].toInteger(), line["total"].toInteger()};
        } else if (line.contains("failure")) {
            failure = Error(line["failure"].toString(), {}, static_cast<Error::Kind>(line["kind"].toInt()));
        }
        job.note(progress);
        const QByteArray running = job.isPaused() ? "pause" : "go";
        if (const QByteArray wish = job.isFinishingEarly() ? "finish" : running;
            std::exchange(told, wish) != wish) {
            child.tell(wish);
        }
    }
    return failure;
}

QByteArray send(const WorkRequest& work, const QTemporaryDir& folder, const Settings& settings, Job& job,
                const EventSink& sink) {
    writeFile(folder.path() + requestFile, pack(work.source, work.warnings, work.findsRate, work.sweep.first,
                                                work.sweep.last, work.sweep.steps, work.request));
    Child child(workerCommand(settings.machine.workers, {"work", folder.path()}));
    const auto dismiss = qScopeGuard([&] { child.dismiss(); }); // so that it frees the run's folder
    const std::optional<Error> failure = watch(child, job, sink);
    if (!QFile::exists(folder.path() + resultFile)) {
        throw failure ? *failure : sudden(settings, child.lastWords());
    }
    return readFile(folder.path() + resultFile, byteLimit);
}

/// When the parent goes, for whatever reason, the input ends and the job with it.
void listen(const std::shared_ptr<Job>& job) {
    QFile input;
    const bool open = input.open(0, QIODevice::ReadOnly | QIODevice::Unbuffered);
    for (QByteArray line; open && !(line = input.readLine(16).trimmed()).isEmpty();) {
        line == "finish" ? job->finishEarly() : job->setPaused(line == "pause");
    }
    job->cancel();
}

QByteArray perform(const WorkRequest& work, const RequestHandler& handler, Job& job) {
    if (!work.request.isEmpty()) {
        return handler(work.request, work.source, job);
    }
    const EventSink sink = [](const Event& event) { answerParent(toJson(event)); };
    const Plan stored = readPlan(work.source, job);
    MachineSettings machine = stored.settings.machine;
    machine.separate = false;
    Plan plan = placePlan(stored, machine, job);
    plan.machineWarnings = work.warnings; // the parent has placed it
    if (work.findsRate) {
        const RateSearch search = findRateInProcess(plan, work.sweep, job, sink);
        return pack(search.rates, search.losses, search.isHeldOut);
    }
    RunFolder folder(work.source, sink);
    const TrainingResult result = trainInProcess(plan, folder, readRecord(work.source), job);
    if (result.saveError) {
        throw Error(*result.saveError);
    }
    return pack(result.evaluation.outputs, result.dataWait.value_or(-1), result.modelPath);
}

} // namespace

OutOfProcessResult trainOutOfProcess(const Plan& plan, const QString& runPath, Job& job,
                                     const EventSink& sink) {
    OutOfProcessResult result;
    double dataWait = 0;
    unpack(send({.source = runPath, .warnings = plan.machineWarnings}, QTemporaryDir(), plan.settings, job,
                sink),
           result.outputs, dataWait, result.modelPath);
    result.dataWait = dataWait < 0 ? std::nullopt : std::optional(dataWait);
    return result;
}

RateSearch findRateOutOfProcess(const Plan& plan, const RateSweep& sweep, Job& job, const EventSink& sink) {
    const QTemporaryDir folder;
    RunFolder(folder.path(), sink).begin(plan, {});
    RateSearch search;
    unpack(
        send({.source = folder.path(), .warnings = plan.machineWarnings, .findsRate = true, .sweep = sweep},
             folder, plan.settings, job, sink),
        search.rates, search.losses, search.isHeldOut);
    search.suggest();
    return search;
}

QByteArray askOutOfProcess(const QByteArray& request, const QTemporaryDir& folder, const QString& device,
                           Job& job) {
    return send({.source = folder.path(), .request = request}, folder, {.machine = {.device = device}}, job,
                [](const Event& /*event*/) {});
}

void serveWorkRequest(const QString& folder, ProcessGroup* processGroup, const RequestHandler& handler) try {
    WorkRequest work;
    unpack(readFile(folder + requestFile, byteLimit), work.source, work.warnings, work.findsRate,
           work.sweep.first, work.sweep.last, work.sweep.steps, work.request);
    const auto job = std::make_shared<Job>([](const Progress& progress) {
        answerParent({{"stage", progress.stage}, {"done", progress.done}, {"total", progress.total}});
    });
    job->processGroup = processGroup;
    std::thread(listen, job).detach();
    writeFile(folder + resultFile, perform(work, handler, *job));
} catch (const Cancelled&) {
    throw Error(tr("The work was cancelled."), {}, Error::Kind::Failure);
} catch (const std::exception&) {
    const Error error = currentError();
    answerParent({{"failure", error.message()}, {"kind", static_cast<int>(error.kind())}});
    throw;
}

} // namespace pupil
