#pragma once

#include "ui/app/state/project_state.h"
#include "ui/widgets/parts.h"

#include <QComboBox>
#include <QFormLayout>

namespace pupil::ui {

/// A form whose controls edit the project's settings and follow them. A setting is a member of
/// TrainingSettings, of MachineSettings or of what a task adds.
class ConfigForm : public QWidget {
    Q_OBJECT
public:
    struct Caption {
        const char* name; ///< The object name.
        QString label;
        QString help;
    };
    struct Range {
        int low;
        int high;
    };

    template <class Value>
    struct Access {
        std::function<Value(const Settings&)> get;
        std::function<void(Settings&, const Value&)> set;
    };

    explicit ConfigForm(ProjectState& project);

    /// A field that is named after a setting shows only for the tasks that heed it.
    void add(const Caption& caption, QWidget* field);
    /// Calls `refresh` now, and whenever the settings or the data changes.
    void follow(const std::function<void(const Settings&)>& refresh);

    /// Gives Pupil's choice, for settings in which that one is unset.
    using Automatic = std::function<int(const Settings&, const DataFacts&)>;
    /// A number that Pupil chooses unless the user does.
    template <class Part>
    QWidget* addOptional(const Caption& caption, std::optional<int> Part::* setting, Range range,
                         const Automatic& automatic) {
        return addOptional(caption, accessTo(setting), range, automatic);
    }

    /// `choices` has rows with a value and a title. A value that is none of them shows as "Custom".
    template <class Part, class Value>
    QComboBox* addChoice(const Caption& caption, Value Part::* setting, const auto& choices) {
        const Access<Value> access = accessTo(setting);
        auto* box = new QComboBox;
        box->setPlaceholderText(tr("Custom"));
        QList<Value> values;
        for (const auto& choice : choices) {
            box->addItem(pupil::tr(choice.title));
            values << choice.value;
        }
        connect(box, &QComboBox::activated, this, [this, access, values](int index) {
            m_project.edit([&](Settings& settings) { access.set(settings, values[index]); });
        });
        follow([box, access, values](const Settings& settings) {
            box->setCurrentIndex(static_cast<int>(values.indexOf(access.get(settings))));
        });
        add(caption, box);
        return box;
    }

    /// Any spin box or slider, whose value is `scale` times the setting.
    template <class Control, class Value>
    void bind(Control* control, const Access<Value>& access, double scale = 1) {
        using Shown = decltype(control->value());
        connect(control, &Control::valueChanged, this, [this, access, scale](Shown value) {
            m_project.edit(
                [&](Settings& settings) { access.set(settings, static_cast<Value>(value / scale)); });
        });
        follow([control, access, scale](const Settings& settings) {
            const double value = access.get(settings) * scale;
            const QSignalBlocker quiet(control);
            if (std::abs(value - control->value()) > 1e-9) { // leaves half-typed text alone
                control->setValue(static_cast<Shown>(std::is_integral_v<Shown> ? std::round(value) : value));
            }
        });
    }
    template <class Part, class Value>
    void bind(auto* control, Value Part::* setting, double scale = 1) {
        bind(control, accessTo(setting), scale);
    }

    [[nodiscard]] QFormLayout* form() const { return m_form; }
    [[nodiscard]] ProjectState& project() const { return m_project; }

private:
    template <class Part, class Value>
    static Access<Value> accessTo(Value Part::* setting) {
        if constexpr (std::same_as<Part, TrainingSettings> || std::same_as<Part, MachineSettings>) {
            const auto part = std::get<Part Settings::*>(std::pair(&Settings::training, &Settings::machine));
            return {[=](const Settings& settings) { return settings.*part.*setting; },
                    [=](Settings& settings, const Value& value) { settings.*part.*setting = value; }};
        } else {
            return {[=](const Settings& settings) { return settings.part<Part>().*setting; },
                    [=](Settings& settings, const Value& value) {
                        settings.editPart<Part>([&](Part& part) { part.*setting = value; });
                    }};
        }
    }
    QWidget* addOptional(const Caption& caption, const Access<std::optional<int>>& access, Range range,
                         const Automatic& automatic);

    ProjectState& m_project;
    QFormLayout* m_form;
};

} // namespace pupil::ui
