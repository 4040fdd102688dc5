#include "ui/widgets/config_form.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QSpinBox>

namespace pupil::ui {
namespace {

/// Its lowest value stands for "Auto". Stepping starts from Pupil's choice, and emptying it returns there.
class AutoSpinBox : public QSpinBox {
public:
    void setAutomatic(int value) {
        m_automatic = value;
        setSpecialValueText(fill(ConfigForm::tr("Auto (%1)"), value));
    }
    void stepBy(int steps) override { setValue((value() == minimum() ? m_automatic : value()) + steps); }

protected:
    [[nodiscard]] StepEnabled stepEnabled() const override { return StepUpEnabled | StepDownEnabled; }
    void fixup(QString& text) const override { text = text.isEmpty() ? QString::number(minimum()) : text; }
    void keyPressEvent(QKeyEvent* event) override {
        if (text() == specialValueText() && event->key() >= Qt::Key_0 && event->key() <= Qt::Key_9) {
            lineEdit()->selectAll();
        }
        QSpinBox::keyPressEvent(event);
    }

private:
    int m_automatic = 0;
};

} // namespace

ConfigForm::ConfigForm(Workbench& bench) : m_bench(bench), m_form(new QFormLayout(this)) {
    m_form->setContentsMargins({});
}

void ConfigForm::add(const Caption& caption, QWidget* field) {
    addField(m_form, caption.label, named(caption.name, field), caption.help);
    follow([this, field, name = QString(caption.name)](const TrainingConfig& config) {
        m_form->setRowVisible(field, appliesTo(name, config));
    });
}

void ConfigForm::follow(const std::function<void(const TrainingConfig&)>& refresh) {
    connect(&m_bench, &Workbench::recipeChanged, this,
            [this, refresh] { refresh(m_bench.training.config()); });
    refresh(m_bench.training.config());
}

QWidget* ConfigForm::addOptional(const Caption& caption, std::optional<int> TrainingConfig::* setting,
                                 Range range, const std::function<int(const Recipe&)>& automatic) {
    auto* box = new AutoSpinBox;
    box->setRange(range.low - 1, range.high);
    box->setKeyboardTracking(false);
    connect(box, &QSpinBox::valueChanged, this, [this, setting, range](int value) {
        m_bench.training.edit([&](TrainingConfig& config) {
            config.*setting = value < range.low ? std::nullopt : std::optional(value);
        });
    });
    follow([this, box, setting, automatic](TrainingConfig config) {
        const QSignalBlocker quiet(box);
        box->setValue(std::exchange(config.*setting, {}).value_or(box->minimum()));
        box->setAutomatic(automatic(makeRecipe(config, m_bench.facts())));
    });
    add({caption.name, caption.label, caption.help + u' ' + tr("Empty the box for Pupil's own choice.")},
        box);
    return box;
}

} // namespace pupil::ui
