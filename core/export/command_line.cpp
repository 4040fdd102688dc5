#include "core/export/command_line.h"

#include "core/jobs/child.h"
#include "core/platform/system.h"

#include <QDir>

namespace pupil {
namespace {

QStringList flagWith(const QString& name, const QString& value) {
    return value.startsWith(u'-') ? QStringList{fill("--%1=%2", name, value)}
                                  : QStringList{"--" + name, value};
}

QString augmentationArgument(const Augmentation& augmentation) {
    if (std::ranges::contains(augmentationPresets, augmentation, &Choice<Augmentation>::value)) {
        return keyOf(augmentationPresets, augmentation);
    }
    QStringList strengths;
    for (const AugmentationKnob& knob : augmentationKnobs) {
        if (const double strength = augmentation.*knob.strength; strength != 0) {
            strengths << fill("%1=%2", knob.key, QVariant(strength).toString());
        }
    }
    return strengths.join(u',');
}

QStringList settingFlags(const TrainingConfig& config) {
    QJsonObject settings = toJson(config);
    // A run that is continued brings defaults of its own, so all settings are named.
    const QJsonObject defaults = config.continues ? QJsonObject() : toJson(TrainingConfig());
    QStringList flags;
    if (config.continues) {
        flags = flagWith("continue", QDir::toNativeSeparators(config.weights));
        for (const char* key : {"continues", "weights", "model", "head"}) {
            settings.remove(QLatin1StringView(key));
        }
    }
    for (const QString& key : settings.keys()) {
        const QJsonValue value = settings.value(key);
        if (value == defaults.value(key) || value.isNull() || value == QString() || !appliesTo(key, config)) {
            continue;
        }
        const QString name = QString(key).replace(u'_', u'-');
        if (key == u"freeze" || key == u"balance") {
            flags << QStringList(value.toBool() ? 1 : 0, "--" + name);
        } else if (value.isBool()) {
            flags << flagWith(name, value.toBool() ? "on" : "off");
        } else {
            flags << flagWith(name, key == u"augment" ? augmentationArgument(config.augmentation)
                                                      : value.toVariant().toString());
        }
    }
    return flags;
}

QStringList tableFlags(const TableData& table) {
    const TableChoices& choices = table.choices;
    QStringList flags = flagWith("target", choices.target);
    if (table.task() == TaskKind::Ratings) {
        flags << flagWith("user", choices.user) << flagWith("item", choices.item);
    }
    if (!choices.titles.isEmpty()) {
        flags << flagWith("item-names", QDir::toNativeSeparators(choices.titles));
    }
    TableChoices proposed = choices;
    proposed.kinds.clear();
    proposed = completed(proposed, *table.sheet);
    for (const auto& [column, kind] : choices.kinds.asKeyValueRange()) {
        if (proposed.kinds.value(column) != kind) {
            flags << flagWith("column", column + u'=' + keyOf(columnKindChoices, kind));
        }
    }
    if (choices.notation.mark) {
        flags << flagWith("decimal", keyOf(decimalMarkChoices, *choices.notation.mark));
    }
    if (choices.notation.order) {
        flags << flagWith("date-order", keyOf(dateOrderChoices, *choices.notation.order));
    }
    if (choices.naIsClass == true) {
        flags << flagWith("na", "class");
    } else if (choices.naIsClass && table.sheet->surveys[table.sheet->require(choices.target)].hasNaCode) {
        flags << flagWith("na", "missing");
    }
    if (!choices.autoGroups) {
        flags << flagWith("auto-groups", "off");
    }
    if (choices.validShare != TableChoices().validShare) {
        flags << flagWith("valid-pct", QVariant(choices.validShare).toString());
    }
    return flags;
}

} // namespace

QStringList trainingArguments(const QString& data, const TrainingConfig& config, const QString& runPath,
                              quint32 splitSeed) {
    return QStringList{"train", QDir::toNativeSeparators(data)} + settingFlags(config) +
           (splitSeed != config.seed ? flagWith("split-seed", toText(splitSeed)) : QStringList()) +
           flagWith("out", QDir::toNativeSeparators(runPath));
}

QStringList trainingArguments(const TableData& table, const TrainingConfig& config, const QString& runPath) {
    const QStringList arguments =
        trainingArguments(table.sheet->path, withTask(config, table.task()), runPath, table.choices.seed);
    return arguments.first(2) + tableFlags(table) + arguments.sliced(2);
}

QString commandLineFor(const QStringList& arguments) {
    return shellLine(QStringList{QDir::toNativeSeparators(commandLineProgram())} + arguments);
}

} // namespace pupil
