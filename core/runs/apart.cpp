#include "core/runs/apart.h"

#include "core/base/files.h"
#include "core/device/crashes.h"
#include "core/jobs/child.h"
#include "core/records/run_files.h"
#include "core/runs/here.h"
#include "core/runs/isolated.h"
#include "core/team/launch.h"
#include "core/team/packing.h"

#include <QTemporaryDir>

namespace pupil {
namespace {

constexpr QLatin1StringView errandFile("/errand");
constexpr QLatin1StringView resultFile("/result");
constexpr qint64 byteLimit = qint64{1} << 40;

/// A run or a rate search finds its settings and its data in a folder, named as a run's are.
struct Errand {
    QString source;
    QStringList warnings;
    bool findsRate = false;
    RateSweep sweep;
    QByteArray request; ///< In place of either.
};

Error sudden(const TrainingConfig& config, const QString& lastWords) {
    if (config.workers > 1) {
        return {tr("A worker has died, so the others have stopped."),
                tr("If memory ran out, use fewer workers. A run can be resumed from its last checkpoint."),
                Error::Kind::System};
    }
    noteCrash(config.device);
    return {fill(tr("The process that was training on %1 has crashed.%2"), config.device,
                 lastWords.isEmpty() ? QString() : fill(tr(" It said: \"%1\"."), lastWords)),
            tr("A run can be resumed from its last checkpoint, on another device too."), Error::Kind::System};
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

QByteArray send(const Errand& errand, const QTemporaryDir& folder, const TrainingConfig& config, Job& job,
                const EventSink& sink) {
    writeFile(folder.path() + errandFile,
              pack(errand.source, errand.warnings, errand.findsRate, errand.sweep.first, errand.sweep.last,
                   errand.sweep.steps, errand.request));
    Child child(workerCommand(config.workers, {"work", folder.path()}));
    const auto dismiss = qScopeGuard([&] { child.dismiss(); }); // so that it frees the run's folder
    const std::optional<Error> failure = watch(child, job, sink);
    if (!QFile::exists(folder.path() + resultFile)) {
        throw failure ? *failure : sudden(config, child.lastWords());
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

QByteArray perform(const Errand& errand, Job& job) {
    if (!errand.request.isEmpty()) {
        return isolated::serve(errand.request, errand.source, job);
    }
    const EventSink sink = [](const Event& event) { answerParent(toJson(event)); };
    TrainingConfig config = readConfig(errand.source + run_files::config);
    config.separate = false;
    Setup setup = setUp(readSubject(config.task, errand.source, job), config, job);
    setup.warnings = errand.warnings; // the parent knew more than its snapshot says
    if (errand.findsRate) {
        const RateSearch search = findRateHere(setup, errand.sweep, job, sink);
        return pack(search.rates, search.losses, search.isHeldOut);
    }
    RunFolder folder(errand.source, sink);
    const TrainingResult result = trainHere(setup, folder, readRecord(errand.source), job);
    if (result.saveError) {
        throw Error(*result.saveError);
    }
    return pack(result.findings.outputs, result.dataWait.value_or(-1), result.modelPath);
}

} // namespace

TrainedApart trainApart(const Setup& setup, const QString& runPath, Job& job, const EventSink& sink) {
    TrainedApart result;
    double dataWait = 0;
    unpack(send({.source = runPath, .warnings = setup.warnings}, QTemporaryDir(), setup.config, job, sink),
           result.outputs, dataWait, result.modelPath);
    result.dataWait = dataWait < 0 ? std::nullopt : std::optional(dataWait);
    return result;
}

RateSearch findRateApart(const Setup& setup, const RateSweep& sweep, Job& job, const EventSink& sink) {
    const QTemporaryDir folder;
    RunFolder(folder.path(), sink).begin(setup.config, setup.subject->snapshot(folder.path()), {});
    RateSearch search;
    unpack(send({.source = folder.path(), .warnings = setup.warnings, .findsRate = true, .sweep = sweep},
                folder, setup.config, job, sink),
           search.rates, search.losses, search.isHeldOut);
    search.suggest();
    return search;
}

QByteArray askApart(const QByteArray& request, const QTemporaryDir& folder, const QString& device, Job& job) {
    return send({.source = folder.path(), .request = request}, folder, {.device = device}, job,
                [](const Event& /*event*/) {});
}

void doErrand(const QString& folder, Team* team) try {
    Errand errand;
    unpack(readFile(folder + errandFile, byteLimit), errand.source, errand.warnings, errand.findsRate,
           errand.sweep.first, errand.sweep.last, errand.sweep.steps, errand.request);
    const auto job = std::make_shared<Job>([](const Progress& progress) {
        answerParent({{"stage", progress.stage}, {"done", progress.done}, {"total", progress.total}});
    });
    job->team = team;
    std::thread(listen, job).detach();
    writeFile(folder + resultFile, perform(errand, *job));
} catch (const Cancelled&) {
    throw Error(tr("The work was cancelled."), {}, Error::Kind::System);
} catch (const std::exception&) {
    const Error error = currentError();
    answerParent({{"failure", error.message()}, {"kind", static_cast<int>(error.kind())}});
    throw;
}

} // namespace pupil
