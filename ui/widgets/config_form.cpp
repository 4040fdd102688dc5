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
        setSpecialValueText(value == 0 ? ConfigForm::tr("Auto") : fill(ConfigForm::tr("Auto (%1)"), value));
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

ConfigForm::ConfigForm(ProjectState& project) : m_project(project), m_form(new QFormLayout(this)) {
    m_form->setContentsMargins({});
}

void ConfigForm::add(const Caption& caption, QWidget* field) {
    addField(m_form, caption.label, named(caption.name, field), caption.help);
    follow([this, field, name = QString(caption.name)](const Settings& settings) {
        m_form->setRowVisible(field, settings.heeds(name));
    });
}

void ConfigForm::follow(const std::function<void(const Settings&)>& refresh) {
    connect(&m_project, &ProjectState::recipeChanged, this,
            [this, refresh] { refresh(m_project.settings()); });
    refresh(m_project.settings());
}

QWidget* ConfigForm::addOptional(const Caption& caption, const Access<std::optional<int>>& access,
                                 Range range, const Automatic& automatic) {
    auto* box = new AutoSpinBox;
    box->setRange(range.low - 1, range.high);
    box->setKeyboardTracking(false);
    connect(box, &QSpinBox::valueChanged, this, [this, access, range](int value) {
        m_project.edit([&](Settings& settings) {
            access.set(settings, value < range.low ? std::nullopt : std::optional(value));
        });
    });
    follow([this, box, access, automatic](Settings settings) {
        const QSignalBlocker quiet(box);
        box->setValue(access.get(settings).value_or(box->minimum()));
        access.set(settings, std::nullopt);
        box->setAutomatic(automatic(settings, m_project.outline().facts));
    });
    add({caption.name, caption.label, caption.help + u' ' + tr("Empty the box for Pupil's own choice.")},
        box);
    return box;
}

} // namespace pupil::ui
