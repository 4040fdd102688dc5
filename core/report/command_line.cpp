#include "core/report/command_line.h"

#include "core/imaging/augmentation.h"
#include "core/jobs/child.h"
#include "core/platform/system.h"

#include <QDir>

namespace pupil {
namespace {

QStringList flagWith(const QString& name, const QString& value) {
    return value.startsWith(u'-') ? QStringList{fill("--%1=%2", name, value)}
                                  : QStringList{"--" + name, value};
}

/// A setting of several numbers is written as "a=1,b=2" without its zeros, or by the name of its preset.
QString argumentFor(const QJsonObject& numbers) {
    for (const auto& preset : augmentationPresets) {
        if (std::ranges::all_of(augmentationKnobs, [&](const AugmentationKnob& knob) {
                return numbers[knob.key] == preset.value.*knob.strength;
            })) {
            return preset.key;
        }
    }
    QStringList parts;
    for (const QString& key : numbers.keys()) {
        if (numbers[key] != 0) {
            parts << key + u'=' + numbers[key].toVariant().toString();
        }
    }
    return parts.join(u',');
}

QStringList flagsFor(const SettingInfo& info, const QJsonValue& value) {
    const QString name = QString(info.key).replace(u'_', u'-');
    if (info.flag == SettingInfo::Flag::Switch) {
        return QStringList(value.toBool() ? 1 : 0, "--" + name);
    }
    if (value.isBool()) {
        return flagWith(name, value.toBool() ? "on" : "off");
    }
    return flagWith(name, value.isObject() ? argumentFor(value.toObject()) : value.toVariant().toString());
}

QStringList settingFlags(const Settings& settings) {
    // A run that is continued brings defaults of its own, so all settings are named.
    const bool continues = settings.training.continues;
    const QJsonObject values = toJson(settings);
    QList<SettingInfo> all = allSettings();
    all.append({.key = "task", .usual = defaultTaskKey()});
    std::ranges::sort(all, {}, &SettingInfo::key);
    QStringList flags =
        continues ? flagWith("continue", QDir::toNativeSeparators(settings.training.weights)) : QStringList();
    for (const SettingInfo& info : std::as_const(all)) {
        const QJsonValue value = values[info.key];
        const bool hasFlag = info.flag != SettingInfo::Flag::None || info.key == u"seed";
        const bool isImplied = continues ? info.key == u"weights" : value == info.usual;
        if (hasFlag && !isImplied && !value.isNull() && value != QString() &&
            (info.key == u"task" || settings.heeds(info.key))) {
            flags << flagsFor(info, value);
        }
    }
    return flags;
}

} // namespace

QStringList trainingArguments(const QString& dataPath, const TrainingData& data, const Settings& settings,
                              const QString& runPath) {
    const quint32 splitSeed = data.splitSeed();
    return QStringList{"train", QDir::toNativeSeparators(dataPath)} + data.arguments() +
           settingFlags(settings) +
           (splitSeed != settings.training.seed ? flagWith("split-seed", toText(splitSeed)) : QStringList()) +
           flagWith("out", QDir::toNativeSeparators(runPath));
}

QString commandLineFor(const QStringList& arguments) {
    return shellLine(QStringList{QDir::toNativeSeparators(commandLineProgram())} + arguments);
}

} // namespace pupil
