#include "ui/pages/train/setting_rows.h"

#include "core/nn/architecture.h"
#include "ui/widgets/notice.h"

#include <QCheckBox>
#include <QLineEdit>

namespace pupil::ui {
namespace {

/// Text that is no number stays text, so that the setting itself says what it wants.
QJsonValue typedValue(const SettingInfo& info, const QString& text) {
    bool isNumber = false;
    const double number = text.toDouble(&isNumber);
    if (isNumber && info.flag != SettingInfo::Flag::Text) {
        return number;
    }
    return text.isEmpty() ? info.usual : text;
}

void addTextSetting(ConfigForm& form, const ConfigForm::Caption& caption, const SettingInfo& info) {
    auto* field = new QLineEdit;
    auto* problem = new Notice(Notice::Tone::Problem);
    problem->setObjectName(info.key + "Problem");
    field->setPlaceholderText(info.usual.isNull() ? tr("Auto") : QString());
    form.add(caption, field);
    form.form()->addRow(holder(column({problem})));
    const auto show = [field, problem, key = info.key](const Settings& settings) {
        if (!field->isModified()) { // leaves half-typed text alone
            field->setText(toJson(settings).value(key).toVariant().toString());
            problem->say({});
        }
    };
    form.follow(show);
    QObject::connect(field, &QLineEdit::editingFinished, field, [=, &project = form.project()] {
        field->setModified(false);
        try {
            project.setSettings(
                withJson(project.settings(), {{info.key, typedValue(info, field->text().trimmed())}}));
            show(project.settings());
        } catch (const Error& error) {
            show(project.settings());
            problem->say(error.message());
        }
    });
}

} // namespace

QString settingTitle(const QString& key) {
    const QHash<QString, QString> titles{{"augment", tr("Augmentation")},
                                         {"cache_mb", tr("Image cache")},
                                         {"continues", tr("Trained on from a run")},
                                         {"filter", tr("Model")},
                                         {"freeze", tr("Frozen backbone")},
                                         {"freeze_epochs", tr("Frozen epochs")},
                                         {"lr", tr("Learning rate")},
                                         {"minutes", tr("Time limit")},
                                         {"mixup", tr("MixUp")},
                                         {"normal", tr("Normal class")},
                                         {"patience", tr("Early stopping")},
                                         {"pct_start", tr("Warm-up")},
                                         {"pooling", tr("Layers")},
                                         {"progressive", tr("Small at first")},
                                         {"separate", tr("Own process")},
                                         {"size", tr("Input width")},
                                         {"height", tr("Input height")},
                                         {"tuning_pct", tr("Share held back")}};
    QStringList parts = key.split(u'.');
    parts.first() = titles.value(parts.first(), capitalised(parts.first()));
    return parts.join(": ").replace(u'_', u' ');
}

QString settingText(const QString& value) {
    if (const auto found = std::ranges::find(backbones(), value,
                                             [](const Backbone& backbone) { return QString(backbone.key); });
        found != backbones().end()) {
        return found->title;
    }
    const QHash<QString, QString> words{
        {"true", tr("Yes")}, {"false", tr("No")}, {"auto", tr("Auto")}, {"none", tr("None")}};
    return words.value(value, value);
}

void addSwitch(ConfigForm& form, const ConfigForm::Caption& caption, const QString& text) {
    auto* box = new QCheckBox(text);
    const QString key = caption.name;
    QObject::connect(box, &QCheckBox::clicked, box, [key, &project = form.project()](bool on) {
        project.edit([&](Settings& settings) {
            // What is the default is not stored, so that equal settings compare equal.
            settings.added.remove(key);
            if (toJson(settings).value(key) != on) {
                settings.added[key] = on;
            }
        });
    });
    form.add(caption, box);
    form.follow(
        [box, key](const Settings& settings) { box->setChecked(toJson(settings).value(key).toBool()); });
}

void addPlainSetting(ConfigForm& form, const SettingInfo& info) {
    using enum SettingInfo::Flag;
    const QByteArray name = info.key.toUtf8();
    const QString title = settingTitle(info.key);
    if (info.flag == OnOff || info.flag == Switch) {
        addSwitch(form, {name.constData(), {}, info.help}, title);
    } else if (info.flag != None) {
        addTextSetting(form, {name.constData(), title, info.help}, info);
    }
}

} // namespace pupil::ui
