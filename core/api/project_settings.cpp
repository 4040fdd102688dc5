#include "core/api/project_settings.h"

#include "core/runs/train.h"
#include "core/task/data_source.h"
#include "core/task/image_task.h"
#include "core/task/registry.h"
#include "core/task/table_task.h"
#include "core/vision/image_settings.h"

namespace pupil {
namespace {

TrainingInput inputFromImages(DataSource& source, const SettingsRequest& request) {
    const Settings given = settingsFor(source, request);
    if (source.options().table != TableChoices()) {
        throw Error(tr("--target and the other flags for tables need a CSV file."),
                    tr("To label images from a label file, use --label-table."), Error::Kind::Mismatch)
            .about(source.options().path);
    }
    // The proposal needs the scan, and a model that is trained on has a say in that.
    const DataPointer data = given.definition().load(source, given);
    const AnnotationKind before = source.images().annotated;
    const Settings settings =
        settingsFor(source, request, proposedTask(source.images(), layoutOf(source.images())).key());
    const AnnotationKind wanted = settings.definition().annotated();
    if (const Layout layout = layoutOf(source.imagesWith(wanted)); settings.task == layout.task) {
        source.say(layout.line());
    }
    return {.data =
                settings == given && before == wanted ? data : settings.definition().load(source, settings),
            .settings = settings};
}

TrainingInput inputFromTable(DataSource& source, const SettingsRequest& request) {
    Settings settings = request.over();
    settings.training.seed = source.options().seed.value_or(settings.training.seed);
    if (!request.json.contains("task") && settings.task == defaultTaskKey()) {
        const TableChoices choices = source.tableChoices();
        settings.task = proposedTask(*source.sheet(), choices).key();
    }
    return {.data = settings.definition().load(source, settings), .settings = settings};
}

} // namespace

Settings projectSettings(Settings base, const QString& proposedTask, quint32 splitSeed,
                         const QJsonObject& saved) {
    base.training.seed = splitSeed;
    Settings settings = withJson(withTask(base, proposedTask), saved);
    if (!saved.isEmpty() && !saved.contains("minutes")) {
        // Settings from before there was a search have these two defaults written out.
        settings.editPart<ImageSettings>([](ImageSettings& image) {
            image.resize = image.resize == Resize::Squish ? std::nullopt : image.resize;
        });
        settings.editPart<AugmentSettings>([](AugmentSettings& part) {
            part.augmentation =
                part.augmentation == AugmentSettings().orUsual() ? std::nullopt : part.augmentation;
        });
    }
    return settings;
}

bool followsProposal(const QJsonObject& saved) {
    return !saved.contains("task");
}

QJsonObject savedSettings(const Settings& settings, bool namesTask) {
    QJsonObject saved = withoutMachineSettings(toJson(settings));
    if (!namesTask) {
        saved.remove("task");
    }
    return saved;
}

Settings SettingsRequest::over(Settings base) const {
    if (!continued.isEmpty()) {
        base = continuing(base, continued);
    }
    if (!file.isEmpty()) {
        base = readSettings(file, base);
        base.task = withJson(base, json).task; // what the file has fixed holds for that task too
    }
    return overruled(base, json);
}

Settings settingsFor(DataSource& source, const SettingsRequest& request, const QString& proposedTask) {
    const ProjectData& project = source.project().data();
    Settings settings = request.over(projectSettings({}, proposedTask, project.rules.seed, project.settings));
    std::optional<quint32>& seed = source.options().seed;
    settings.training.seed = seed.value_or(settings.training.seed);
    if (source.project().file().isEmpty()) {
        seed = settings.training.seed;
    }
    return settings;
}

bool readsTable(const DataSource& source, const QString& task) {
    return task.isEmpty() ? source.isTable() : dynamic_cast<const TableTask*>(&taskNamed(task)) != nullptr;
}

TrainingInput trainingInput(DataSource& source, const SettingsRequest& request) {
    return readsTable(source, request.json["task"].toString()) ? inputFromTable(source, request)
                                                               : inputFromImages(source, request);
}

} // namespace pupil
