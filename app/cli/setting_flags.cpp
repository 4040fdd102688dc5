#include "app/cli/setting_flags.h"

#include "core/task/registry.h"

namespace pupil::cli {
namespace {

constexpr const char* settingsGroup = "Settings";

void addSettingFlag(CLI::App& app, QJsonObject& json, const SettingInfo& info) {
    const std::string name = flagOf(info.key).toStdString();
    const std::string help = info.help.toStdString();
    const auto take = [&json, key = info.key](const QJsonValue& value) { json[key] = value; };
    CLI::Option* option = nullptr;
    switch (info.flag) {
    case SettingInfo::Flag::Text:
        option = addText(app, name, take, help);
        break;
    case SettingInfo::Flag::Whole:
        option = app.add_option_function<qint64>(name, take, help);
        break;
    case SettingInfo::Flag::Number:
        option = app.add_option_function<double>(name, take, help);
        break;
    case SettingInfo::Flag::OnOff:
        option = app.add_option_function<bool>(name, take, help);
        break;
    case SettingInfo::Flag::Switch:
        option = app.add_flag_callback(name, [take] { take(true); }, help);
        break;
    case SettingInfo::Flag::None:
        return;
    }
    option->group(settingsGroup);
}

} // namespace

QString flagOf(QString key) {
    return "--" + key.replace(u'_', u'-');
}

std::shared_ptr<SettingsRequest> addSettingFlags(CLI::App& app, const QStringList& keys) {
    auto request = std::make_shared<SettingsRequest>();
    addText(app, "--config", request->file, "Settings as JSON, like a run's config.json; flags win")
        ->group(settingsGroup);
    for (const SettingInfo& info : allSettings()) {
        if (keys.contains(info.key)) {
            addSettingFlag(app, request->json, info);
        }
    }
    return request;
}

std::shared_ptr<SettingsRequest> addTrainingFlags(CLI::App& app) {
    auto request = addSettingFlags(app, {});
    addSettingFlag(app, request->json, {.key = "task", .help = QString::fromStdString(keysOf(allTasks()))});
    addText(app, "--continue", request->continued,
            "Start from a finished run or a model, with its head and its settings")
        ->group(settingsGroup);
    for (const SettingInfo& info : allSettings()) {
        addSettingFlag(app, request->json, info);
    }
    return request;
}

TrainingInput inputFor(DataSource& source, const SettingsRequest& request) {
    TrainingInput input = trainingInput(source, request);
    const Settings usual{.task = input.settings.task};
    for (const QString& key : request.json.keys()) {
        if (key != u"task" && !input.settings.heeds(key)) {
            source.warn({fill(usual.heeds(key) ? tr("%1 has no effect on %2 with these settings.")
                                               : tr("%1 has no effect on %2."),
                              flagOf(key), usual.definition().title())});
        }
    }
    return input;
}

} // namespace pupil::cli
