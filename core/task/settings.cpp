#include "core/task/settings.h"

#include "core/base/files.h"
#include "core/task/registry.h"

namespace pupil {
namespace {

QList<SettingInfo> commonSettings() {
    return infoOn<TrainingSettings>() + infoOn<MachineSettings>();
}

} // namespace

QString defaultTaskKey() {
    return allTasks().first()->key();
}

const TaskDefinition& Settings::definition() const {
    return taskNamed(task);
}

bool Settings::heeds(const QString& key) const {
    const TaskDefinition& own = definition();
    for (const SettingInfo& info : allSettings()) {
        if (plainName(info.key) == plainName(key)) {
            const bool hasIt =
                std::ranges::contains(commonSettings() + own.info().settings, info.key, &SettingInfo::key);
            return hasIt && !own.info().ignoredSettings.contains(info.key) && own.heeds(info.key, *this);
        }
    }
    return true;
}

void Settings::add(const QJsonObject& values, const QJsonObject& defaults) {
    for (const QString& key : values.keys()) {
        added.insert(key, values[key] == defaults[key] ? QJsonValue::Undefined : values[key]);
    }
}

QList<SettingInfo> allSettings() {
    QList<SettingInfo> all = commonSettings();
    for (const TaskDefinition* task : allTasks()) {
        for (const SettingInfo& info : task->info().settings) {
            if (!std::ranges::contains(all, info.key, &SettingInfo::key)) {
                all << info;
            }
        }
    }
    return all;
}

QJsonObject toJson(const Settings& settings) {
    QJsonObject json{{"task", settings.task}};
    const QList<QJsonObject> parts{toJson(settings.training), toJson(settings.machine), settings.added};
    for (const SettingInfo& info : allSettings()) {
        const auto part =
            std::ranges::find_if(parts, [&](const QJsonObject& values) { return values.contains(info.key); });
        json[info.key] = part == parts.end() ? info.usual : part->value(info.key);
    }
    return json;
}

QJsonObject heededJson(const Settings& settings) {
    QJsonObject json = toJson(settings);
    for (const QString& key : json.keys()) {
        if (!settings.heeds(key)) {
            json.remove(key);
        }
    }
    return json;
}

Settings withJson(Settings settings, const QJsonObject& json) {
    QJsonObject unread = json;
    if (unread.contains("task")) {
        settings.task = taskNamed(unread.take("task").toVariant().toString()).key();
    }
    settings.training = withJson(settings.training, json);
    settings.machine = withJson(settings.machine, json);
    for (const SettingInfo& info : commonSettings()) {
        unread.remove(info.key);
    }
    for (const SettingInfo& info : allSettings()) {
        if (unread.contains(info.key)) {
            const QJsonValue value = info.checked(unread.take(info.key));
            settings.added.insert(info.key, value == info.usual ? QJsonValue::Undefined : value);
        }
    }
    if (!unread.isEmpty()) {
        throw Error(fill(tr("There is no setting %1."), quotedList(unread.keys())),
                    tr("Check the spelling against the config.json of any run."));
    }
    validate(settings);
    return settings;
}

Settings overruled(Settings base, const QJsonObject& json) {
    if (json.contains("preset")) {
        base = withPreset(base, base.training.preset);
    }
    return withJson(withTask(base, withJson(base, json).task), json);
}

Settings readSettings(const QString& path, const Settings& base) try {
    return withJson(base, readJson(path, 1 << 20));
} catch (const Error& error) {
    throw error.about(path);
}

void validate(const Settings& settings) {
    const QJsonObject json = toJson(settings);
    for (const SettingInfo& info : allSettings()) {
        info.checked(json[info.key]);
    }
    const TrainingSettings& training = settings.training;
    if (training.continues && (training.isFromScratch() || training.weights == pretrainedWeights)) {
        throw Error(tr("There is no model to continue."), tr("Name its file, or unset \"continues\"."));
    }
    settings.definition().validate(settings);
}

Settings withTask(Settings settings, const QString& task) {
    if (std::exchange(settings.task, task) != task) {
        settings.training.schedule = TrainingSettings().schedule;
        settings.training.batchSize = settings.training.epochs = std::nullopt;
        settings.training.rate.reset();
        settings.added.remove("size");
        settings.added.remove("height");
    }
    return settings;
}

Settings withPreset(Settings settings, Preset preset) {
    settings.training.preset = preset;
    settings.training.minutes.reset();
    settings.training.epochs.reset();
    for (const TaskDefinition* task : allTasks()) { // a project can go back to any
        task->leaveToPreset(settings);
    }
    return settings;
}

} // namespace pupil
