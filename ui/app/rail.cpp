#include "ui/app/rail.h"

#include "ui/tasks/task_ui.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/images.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {
namespace {

struct StepLook {
    Step step;
    const char* icon;
    std::optional<Step> annex; ///< The page that belongs to it.
};

constexpr std::array stepLooks{StepLook{Step::Data, "data", Step::Health}, StepLook{Step::Augment, "augment"},
                               StepLook{Step::Train, "train", Step::Runs},
                               StepLook{Step::Evaluate, "evaluate"},
                               StepLook{Step::Predict, "predict", Step::Live}};

/// An icon, a title and the state that is its accessible description. With no icon, it is a small outlined
/// one.
class RailButton : public QAbstractButton {
public:
    RailButton(QString icon, int lines) : m_icon(std::move(icon)), m_lines(lines) {
        setAttribute(Qt::WA_Hover);
        setFocusPolicy(Qt::TabFocus);
        setCheckable(true);
        setFixedHeight(m_lines * fontMetrics().height() + (m_icon.isEmpty() ? 6 : 14));
    }

    [[nodiscard]] QSize sizeHint() const override {
        return {fontMetrics().horizontalAdvance(text()) + (m_icon.isEmpty() ? 18 : 50), height()};
    }

protected:
    void nextCheckState() override {} // the rail says which is current

    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        const bool isSolid = isChecked() && m_icon.isEmpty();
        const QColor accent = palette().color(QPalette::Highlight);
        const QColor ink = palette().color(isSolid ? QPalette::HighlightedText : QPalette::Text);
        const QPen outline =
            m_icon.isEmpty() && !isSolid ? QPen(palette().color(QPalette::Mid)) : QPen(Qt::NoPen);
        const double wash = isChecked() ? 0.18 : 0.08;
        painter.setPen(hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)
                           ? QPen(palette().color(QPalette::Link), 2)
                           : outline);
        const QBrush resting = m_icon.isEmpty() ? palette().window() : QBrush();
        painter.setBrush(isChecked() || underMouse() ? QBrush(faded(accent, isSolid ? 1 : wash)) : resting);
        const double radius = m_icon.isEmpty() ? height() / 2.0 - 1 : 7;
        painter.drawRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), radius, radius);
        painter.setPen(ink);
        if (m_icon.isEmpty()) {
            painter.drawText(rect(), Qt::AlignCenter, text());
        } else {
            paintStep(painter);
        }
    }

private:
    void paintStep(QPainter& painter) const {
        const int side = m_lines > 1 ? 24 : 18;
        const bool hasWords = width() > 70;
        drawIcon(painter, {hasWords ? 9 : (width() - side) / 2, (height() - side) / 2, side, side}, m_icon,
                 palette().color(isChecked() ? QPalette::Link : QPalette::PlaceholderText));
        if (!hasWords) {
            return;
        }
        const QString state = accessibleDescription();
        const int line = fontMetrics().height();
        const QRect title(side + 18, (height() - (state.isEmpty() ? 1 : 2) * line) / 2, width() - side - 22,
                          line);
        QFont bold = font();
        bold.setWeight(m_lines > 1 ? QFont::DemiBold : QFont::Normal);
        painter.setFont(bold);
        painter.drawText(title, Qt::AlignVCenter, text());
        painter.setFont(font());
        painter.setPen(palette().color(QPalette::PlaceholderText));
        painter.drawText(title.translated(0, line + 1), Qt::AlignVCenter | Qt::TextSingleLine,
                         fontMetrics().elidedText(state, Qt::ElideRight, title.width()));
    }

    QString m_icon;
    int m_lines;
};

} // namespace

Rail::Rail(QWidget* classes) {
    setAccessibleName(tr("Steps"));
    setBackgroundRole(QPalette::AlternateBase);
    setAutoFillBackground(true);
    QVBoxLayout* layout = column();
    layout->setSpacing(0);
    for (const StepLook& look : stepLooks) {
        QAbstractButton* button = addButton(look.step, new RailButton(look.icon, 2));
        layout->addWidget(button);
        if (look.annex) {
            auto* corner = new QVBoxLayout(button);
            corner->setContentsMargins(0, 3, 5, 0);
            corner->addWidget(addButton(*look.annex, new RailButton({}, 1)), 0,
                              Qt::AlignTop | Qt::AlignRight);
        }
    }
    QWidget* middle = holder(column({classes}));
    layout->addSpacing(8);
    layout->addWidget(middle, 100);
    layout->addStretch(1);

    auto* fold = named("foldRail", new RailButton("left", 1));
    auto* unfold = named("unfoldRail", new RailButton("right", 1));
    explain(fold, tr("Fold the rail"), tr("Leaves only the icons, and more room for the images."));
    explain(unfold, tr("Unfold the rail"), tr("Brings back the steps' names and the classes."));
    fold->setMaximumWidth(32);
    unfold->hide();
    QHBoxLayout* foot = row({addButton(Step::Settings, new RailButton("settings", 1)),
                             addButton(Step::Help, new RailButton("help", 1)), fold, unfold});
    foot->setSpacing(0);
    layout->addLayout(foot);
    layout->setContentsMargins(8, 8, 8, 4);
    setLayout(layout);
    for (RailButton* button : {fold, unfold}) {
        connect(button, &QAbstractButton::clicked, this, [=, this] {
            setNarrow(button == fold);
            middle->setHidden(m_isNarrow);
            fold->setHidden(m_isNarrow);
            unfold->setVisible(m_isNarrow);
            foot->setDirection(m_isNarrow ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
        });
    }
    setNarrow(false);
}

QAbstractButton* Rail::addButton(Step step, QAbstractButton* button) {
    connect(button, &QAbstractButton::clicked, this, [this, step] { setCurrent(step); });
    button->setChecked(step == m_current);
    return m_buttons[step] = button;
}

void Rail::setNarrow(bool isNarrow) {
    m_isNarrow = isNarrow;
    setFixedWidth(isNarrow ? 58 : std::max(246, fontMetrics().horizontalAdvance(u'n') * 30));
    for (const auto& [step, button] : m_buttons) {
        button->setVisible(m_pages.contains(step) &&
                           !(isNarrow && std::ranges::contains(stepLooks, step, &StepLook::annex)));
    }
}

void Rail::setTask(const TaskUi& task) {
    m_pages.clear();
    for (const auto& [step, button] : m_buttons) {
        button->setText(task.stepTitle(step));
        m_pages << QList<Step>(task.hasStep(step) ? 1 : 0, step);
    }
    for (const auto& [step, button] : m_buttons) {
        button->setToolTip(
            plainToolTip(fill("%1 (%2)", button->text(), keyOf(step).toString(QKeySequence::NativeText))));
    }
    setNarrow(m_isNarrow);
}

void Rail::setCurrent(Step step) {
    const Step next = *std::ranges::lower_bound(m_pages, step);
    const auto* owner = std::ranges::find(stepLooks, next, &StepLook::annex);
    for (const auto& [own, button] : m_buttons) {
        button->setChecked(own == next || (owner != stepLooks.end() && own == owner->step));
    }
    if (std::exchange(m_current, next) != next) {
        Q_EMIT currentChanged();
    }
    // The page that has gone hands the focus to the first step, which would then look like the current one.
    if (std::ranges::any_of(m_buttons | std::views::values, &QWidget::hasFocus)) {
        m_buttons.at(next)->setFocus();
    }
}

void Rail::setState(Step step, const QString& state) {
    if (state != stateOf(step)) {
        m_buttons.at(step)->setAccessibleDescription(state);
        m_buttons.at(step)->update();
    }
}

QList<Step> Rail::steps() const {
    QList<Step> own = m_pages;
    own.removeIf([](Step step) { return !std::ranges::contains(stepLooks, step, &StepLook::step); });
    return own;
}

QKeySequence Rail::keyOf(Step step) const {
    switch (step) {
    case Step::Health:
        return Qt::CTRL | Qt::Key_6;
    case Step::Runs:
        return Qt::CTRL | Qt::Key_7;
    case Step::Live:
        return Qt::CTRL | Qt::Key_8;
    case Step::Settings:
        return Qt::CTRL | Qt::Key_Comma;
    case Step::Help:
        return Qt::Key_F1;
    default:
        return m_pages.contains(step)
                   ? QKeySequence(Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + steps().indexOf(step)))
                   : QKeySequence();
    }
}

} // namespace pupil::ui
