#pragma once

#include "ui/state/workbench.h"
#include "ui/widgets/parts.h"

#include <QComboBox>
#include <QFormLayout>

namespace pupil::ui {

/// A form whose controls edit the training config and follow it.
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

    explicit ConfigForm(Workbench& bench);

    /// A field that is named after a setting shows only for the tasks that heed it.
    void add(const Caption& caption, QWidget* field);
    /// Calls `refresh` now, and whenever the config or the data changes.
    void follow(const std::function<void(const TrainingConfig&)>& refresh);

    /// A number that Pupil chooses unless the user does. `automatic` gives Pupil's choice.
    QWidget* addOptional(const Caption& caption, std::optional<int> TrainingConfig::* setting, Range range,
                         const std::function<int(const Recipe&)>& automatic);

    /// `choices` has rows with a value and a title. A value that is none of them shows as "Custom".
    template <class Value>
    QComboBox* addChoice(const Caption& caption, Value TrainingConfig::* setting, const auto& choices) {
        auto* box = new QComboBox;
        box->setPlaceholderText(tr("Custom"));
        QList<Value> values;
        for (const auto& choice : choices) {
            box->addItem(pupil::tr(choice.title));
            values << choice.value;
        }
        connect(box, &QComboBox::activated, this, [this, setting, values](int index) {
            m_bench.training.edit([&](TrainingConfig& config) { config.*setting = values[index]; });
        });
        follow([box, setting, values](const TrainingConfig& config) {
            box->setCurrentIndex(static_cast<int>(values.indexOf(config.*setting)));
        });
        add(caption, box);
        return box;
    }

    /// Any spin box or slider, whose value is `scale` times the number that `setting` points to.
    template <class Control>
    void bind(Control* control, auto setting, double scale = 1) {
        using Shown = decltype(control->value());
        connect(control, &Control::valueChanged, this, [this, setting, scale](Shown value) {
            m_bench.training.edit([&](TrainingConfig& config) {
                auto& target = std::invoke(setting, config);
                target = static_cast<std::remove_reference_t<decltype(target)>>(value / scale);
            });
        });
        follow([control, setting, scale](TrainingConfig config) {
            const double value = std::invoke(setting, config) * scale;
            const QSignalBlocker quiet(control);
            if (std::abs(value - control->value()) > 1e-9) { // leaves half-typed text alone
                control->setValue(static_cast<Shown>(std::is_integral_v<Shown> ? std::round(value) : value));
            }
        });
    }

    [[nodiscard]] QFormLayout* form() const { return m_form; }

private:
    Workbench& m_bench;
    QFormLayout* m_form;
};

} // namespace pupil::ui
