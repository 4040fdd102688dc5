#pragma once

#include "core/training/training_settings.h"

namespace pupil {

class TaskDefinition;

[[nodiscard]] QString defaultTaskKey();

/// Everything that decides a run, apart from its data.
struct Settings {
    QString task = defaultTaskKey();
    TrainingSettings training;
    MachineSettings machine;
    /// What tasks add, where it is not the default. Other tasks' settings stay, so that a project can go back
    /// to one. A key means the same, and has the same default, in every task that declares it.
    QJsonObject added;

    [[nodiscard]] const TaskDefinition& definition() const;
    /// Whether its task takes notice of the setting of that key. Letter case and punctuation do not matter.
    [[nodiscard]] bool heeds(const QString& key) const;

    template <DeclaresSettings Part>
    [[nodiscard]] Part part() const {
        return withJson(Part(), added);
    }
    template <DeclaresSettings Part>
    void setPart(const Part& part) {
        add(toJson(part), toJson(Part()));
    }
    template <DeclaresSettings Part>
    void editPart(const std::function<void(Part&)>& change) {
        Part changed = part<Part>();
        change(changed);
        setPart(changed);
    }

    bool operator==(const Settings&) const = default;

private:
    void add(const QJsonObject& values, const QJsonObject& defaults);
};

/// Those of every run and of every task, each key once. "task" is not among them.
[[nodiscard]] QList<SettingInfo> allSettings();

[[nodiscard]] QJsonObject toJson(const Settings& settings);     ///< It has "task" and each of allSettings().
[[nodiscard]] QJsonObject heededJson(const Settings& settings); ///< Only those that its task heeds.
/// `settings` with those that `json` has. Throws an Error for an unknown key or a wrong value.
[[nodiscard]] Settings withJson(Settings settings, const QJsonObject& json);
/// Like withJson(), but a preset or a task that is named also frees what `base` has fixed for another.
[[nodiscard]] Settings overruled(Settings base, const QJsonObject& json);
[[nodiscard]] Settings readSettings(const QString& path,
                                    const Settings& base = {}); ///< withJson(), from a file.
void validate(const Settings& settings); ///< Throws an Error that names the first one out of range.

/// With the settings whose good values depend on the task unset again.
[[nodiscard]] Settings withTask(Settings settings, const QString& task);
/// With the settings that a preset decides unset again.
[[nodiscard]] Settings withPreset(Settings settings, Preset preset);

} // namespace pupil
