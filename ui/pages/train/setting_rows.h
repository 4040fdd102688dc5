#pragma once

// Kinds of row that the Train page and the tasks' own settings share.

#include "ui/widgets/config_form.h"

namespace pupil::ui {

inline constexpr std::array automaticSwitchChoices{
    Choice<std::optional<bool>>{.title = QT_TR_NOOP("Auto")},
    Choice<std::optional<bool>>{.value = true, .title = QT_TR_NOOP("On")},
    Choice<std::optional<bool>>{.value = false, .title = QT_TR_NOOP("Off")},
};

// For people: a setting's key, and its value as a run's files have it.
[[nodiscard]] QString settingTitle(const QString& key);
[[nodiscard]] QString settingText(const QString& value);

/// A check box for the setting whose key is the caption's name.
void addSwitch(ConfigForm& form, const ConfigForm::Caption& caption, const QString& text);
/// For a setting of which only its declaration is known. A value that it cannot have is refused below it.
void addPlainSetting(ConfigForm& form, const SettingInfo& info);

} // namespace pupil::ui
