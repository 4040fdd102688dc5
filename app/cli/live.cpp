// The commands capture, live and watch.
#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "app/cli/model_flags.h"
#include "core/live/folder_watch.h"
#include "core/live/frame_judge.h"
#include "core/live/recording.h"
#include "core/project/intake.h"
#include "core/task/scoring.h"
#include "core/vision/unreadable.h"

namespace pupil::cli {
namespace {

constexpr double forEver = std::numeric_limits<double>::infinity();

struct VideoFlags {
    QString source = "0";
    QString resolution;
    std::optional<double> seconds;

    [[nodiscard]] Video open(Job& job) const { return {source, parseResolution(resolution), job}; }
};

QStringList warningsOf(const Video& video) {
    return video.warning().isEmpty() ? QStringList() : QStringList{video.warning()};
}

std::shared_ptr<VideoFlags> addVideoFlags(CLI::App& app, const std::string& secondsHelp) {
    auto flags = std::make_shared<VideoFlags>();
    addText(app, "--source", flags->source, "A camera's number (0), or a video file");
    addText(app, "--resolution", flags->resolution,
            "Of a camera, such as 1920x1080; by default its own choice");
    app.add_option("--seconds", flags->seconds, secondsHelp)->check(CLI::PositiveNumber);
    return flags;
}

std::unique_ptr<Predictor> openWithoutAugmentation(const ModelFlags& model, Job& job) {
    if (model.answers.augments) {
        throw Error(tr("This command does no test-time augmentation."), tr("Leave out --tta."),
                    Error::Kind::Unsupported);
    }
    return model.open(job);
}

} // namespace

Action captureCommand(CLI::App& app) {
    struct Flags {
        QString className;
        double perSecond = 2;
    };
    const auto data = addDataFlags(app);
    const auto video =
        addVideoFlags(app, "How long to record; by default 10 from a camera, and all of a file");
    const auto flags = std::make_shared<Flags>();
    addText(app, "--class", flags->className, "The label of these images")->required();
    app.add_option("--per-second", flags->perSecond, "Images to keep for each second")->capture_default_str();
    return [data, video, flags](Console& console) {
        Job& job = console.job();
        DataSource source = console.open(*data, DataSource::Use::Change);
        Project& project = source.project();
        Video frames = video->open(console.job());
        Recording recording(frames.clip(), flags->className, flags->perSecond);
        const double seconds = video->seconds.value_or(frames.isCamera() ? 10 : forEver);
        for (auto frame = frames.next(); frame && frame->seconds < seconds; frame = frames.next()) {
            job.report(tr("Capturing"), recording.count());
            recording.offer(*frame);
        }
        source.images();
        const Intake intake =
            takeIn({recording.folder()}, project.data().scan, job, project.data().rules.exposure.stack);
        project.add(intake, flags->className, job);
        return Summary{
            .json = {{"added", intake.copied}, {"known", intake.known}, {"project", project.file()}},
            .lines = {intake.summary(), fill(tr("The project is %1"), project.file())},
            .warnings = warningsOf(frames)};
    };
}

Action liveCommand(CLI::App& app) {
    const auto model = addModelFlags(app, ModelUse::Answers);
    const auto video =
        addVideoFlags(app, "How long to go on; by default until the video or the program ends");
    return [model, video](Console& console) {
        const FrameJudge judge(*openWithoutAugmentation(*model, console.job()));
        Video frames = video->open(console.job());
        const bool keepsAnswers =
            !frames.isCamera() || video->seconds; // an endless list would fill the memory
        QJsonArray answers;
        qint64 count = 0;
        double milliseconds = 0;
        for (auto frame = frames.next(); frame && frame->seconds < video->seconds.value_or(forEver);
             frame = frames.next()) {
            FrameVerdict verdict = judge.judge(*frame);
            verdict.prediction.path = toText(frame->number);
            Summary one = summaryOf(verdict.prediction, judge.classes());
            console.say(fill(tr("%1\t%2 ms"), one.lines.first(), verdict.milliseconds));
            one.json.remove("path");
            one.json["frame"] = frame->number;
            one.json["seconds"] = frame->seconds;
            one.json["milliseconds"] = verdict.milliseconds;
            if (keepsAnswers) {
                answers << one.json;
            }
            milliseconds += (verdict.milliseconds - milliseconds) / static_cast<double>(++count);
        }
        return Summary{.json = {{"frames", answers}, {"milliseconds_per_frame", milliseconds}},
                       .lines = {fill(tr("%1 frames, at %2 ms for each."), count, milliseconds)},
                       .warnings = warningsOf(frames)};
    };
}

Action watchCommand(CLI::App& app) {
    struct Flags {
        QString folder;
        QString table;
        double seconds = forEver;
    };
    const auto model = addModelFlags(app, ModelUse::Answers);
    const auto flags = std::make_shared<Flags>();
    addText(app, "FOLDER", flags->folder, "Where the images appear")->required();
    addText(app, "--csv", flags->table, "The table to append to")->required();
    app.add_option("--seconds", flags->seconds, "How long to watch; by default until the program is ended")
        ->check(CLI::PositiveNumber);
    return [model, flags](Console& console) {
        FolderWatch watch(*openWithoutAugmentation(*model, console.job()), flags->folder, flags->table);
        console.say(fill(tr("Watching %1"), flags->folder));
        qint64 rows = 0;
        const auto tell = [&](const FolderWatch::Row& row) {
            const auto* answer = std::get_if<Prediction>(&row);
            console.say((answer != nullptr ? summaryOf(*answer, watch.classes()).lines
                                           : linesOf({std::get<Unreadable>(row)}))
                            .first());
            ++rows;
        };
        watch.run(console.job(), tell, flags->seconds);
        return Summary{.json = {{"rows", rows}, {"csv", flags->table}},
                       .lines = {fill(tr("Rows appended to %1: %2."), flags->table, rows)}};
    };
}

} // namespace pupil::cli
