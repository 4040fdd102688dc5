#include "ui/app/theme.h"

#include "ui/widgets/colours.h"
#include "ui/widgets/parts.h"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QSettings>
#include <QStyleHints>
#include <QStyleOption>

namespace pupil::ui {
namespace {

constexpr const char* schemeKey = "colourScheme";

QPalette paletteFor(bool dark) {
    const auto pick = [dark](QRgb onLight, QRgb onDark) { return QColor(dark ? onDark : onLight); };
    QPalette palette(pick(0xffffff, 0x33383f), pick(0xf2f4f7, 0x24272d));
    const auto set = [&](std::initializer_list<QPalette::ColorRole> roles, const QColor& colour) {
        for (const QPalette::ColorRole role : roles) {
            palette.setColor(role, colour);
        }
    };
    set({QPalette::Base, QPalette::ToolTipBase}, pick(0xffffff, 0x191b1f));
    set({QPalette::AlternateBase}, pick(0xe7eaef, 0x1d2025));
    set({QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText},
        pick(0x1d2330, 0xe6e8ec));
    set({QPalette::PlaceholderText}, pick(0x4d5766, 0xa9b1bd));
    set({QPalette::Mid}, pick(0xcdd2da, 0x474d57));
    set({QPalette::Highlight, QPalette::Accent}, pick(0x1f66d0, 0x2a6dd4));
    set({QPalette::Link, QPalette::LinkVisited}, pick(0x1656b4, 0x86b7ff));
    set({QPalette::HighlightedText}, Qt::white);
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(QPalette::Disabled, role, pick(0x8a919c, 0x7d8490));
    }
    return palette;
}

void applyColours() {
    const Qt::ColorScheme chosen = chosenColourScheme();
    const Qt::ColorScheme scheme =
        chosen == Qt::ColorScheme::Unknown ? QApplication::styleHints()->colorScheme() : chosen;
    QApplication::setPalette(paletteFor(scheme == Qt::ColorScheme::Dark));
}

bool isPrimary(const QStyleOption* option, const QWidget* widget) {
    return widget != nullptr && widget->property(primaryProperty).toBool() &&
           option->state.testFlag(QStyle::State_Enabled);
}

/// Fusion's own outline is darker than the window, and so is lost in the dark theme.
void outlineIndicator(bool isRound, const QStyleOption& option, QPainter& painter) {
    const QRectF area = QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5);
    const double radius = isRound ? area.width() / 2 : 1;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(option.palette.color(
        option.state.testFlag(QStyle::State_Enabled) ? QPalette::PlaceholderText : QPalette::Mid));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(area, radius, radius);
    painter.restore();
}

void drawFrame(bool isField, const QStyleOption& option, QPainter& painter) {
    const QColor quiet = faded(option.palette.color(QPalette::Mid), isField ? 1 : 0.6);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(isField && option.state.testFlag(QStyle::State_HasFocus)
                       ? option.palette.color(QPalette::Link)
                       : quiet);
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), isField ? 3 : 0,
                            isField ? 3 : 0);
    painter.restore();
}

/// Fusion with more room, flat buttons, tabs, headers and scroll bars, and an accent on each page's main
/// button.
class Style : public QProxyStyle {
public:
    Style() : QProxyStyle("fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        if (element == PE_FrameTabBarBase || element == PE_FrameStatusBarItem) {
            return;
        }
        if (element == PE_Frame || element == PE_FrameLineEdit) {
            drawFrame(element == PE_FrameLineEdit, *option, *painter);
            return;
        }
        const bool isFlatButton = element == PE_PanelButtonCommand ||
                                  (element == PE_PanelButtonTool && !option->state.testFlag(State_AutoRaise));
        if (!isFlatButton) {
            QProxyStyle::drawPrimitive(element, option, painter, widget);
            if (element == PE_IndicatorCheckBox || element == PE_IndicatorRadioButton) {
                outlineIndicator(element == PE_IndicatorRadioButton, *option, *painter);
            }
            return;
        }
        const bool primary = isPrimary(option, widget);
        QColor fill = option->palette.color(primary ? QPalette::Highlight : QPalette::Button);
        if (option->state.testFlag(State_On)) {
            fill = blended(fill, option->palette.color(QPalette::Highlight), 0.2);
        }
        if (option->state.testFlag(State_Enabled) &&
            option->state.testAnyFlags(State_Sunken | State_MouseOver)) {
            fill = fill.darker(option->state.testFlag(State_Sunken) ? 118 : 107);
        }
        const bool focused = option->state.testFlags(State_HasFocus | State_KeyboardFocusChange);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(focused
                            ? QPen(option->palette.color(primary ? QPalette::Text : QPalette::Highlight), 2)
                            : QPen(primary ? fill : option->palette.color(QPalette::Mid)));
        painter->setBrush(fill);
        const double inset = focused ? 1 : 0.5;
        painter->drawRoundedRect(QRectF(option->rect).adjusted(inset, inset, -inset, -inset), 4, 4);
        painter->restore();
    }

    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
        const QRect& area = option->rect;
        const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option);
        if (element == CE_PushButtonLabel && button != nullptr && isPrimary(option, widget)) {
            QStyleOptionButton light = *button;
            light.palette.setColor(QPalette::ButtonText, option->palette.color(QPalette::HighlightedText));
            QProxyStyle::drawControl(element, &light, painter, widget);
        } else if (element == CE_TabBarTabShape) {
            if (option->state.testFlag(State_Selected)) {
                painter->fillRect(area.left(), area.bottom() - 2, area.width(), 3,
                                  option->palette.highlight());
            }
        } else if (element == CE_HeaderSection || element == CE_HeaderEmptyArea) {
            painter->fillRect(area, option->palette.alternateBase());
        } else if (element != CE_Splitter) {
            QProxyStyle::drawControl(element, option, painter, widget);
        }
    }

    void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                            const QWidget* widget) const override {
        const auto* bar = qstyleoption_cast<const QStyleOptionSlider*>(option);
        if (control != CC_ScrollBar || bar == nullptr) {
            QProxyStyle::drawComplexControl(control, option, painter, widget);
        } else if (bar->maximum > bar->minimum) {
            painter->save();
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(Qt::NoPen);
            painter->setBrush(faded(option->palette.color(QPalette::PlaceholderText),
                                    option->state.testAnyFlags(State_MouseOver | State_Sunken) ? 0.8 : 0.45));
            painter->drawRoundedRect(
                subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(3, 3, -3, -3), 4, 4);
            painter->restore();
        }
    }

    [[nodiscard]] QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                                         const QWidget* widget) const override {
        const QSize usual = QProxyStyle::sizeFromContents(type, option, size, widget);
        if (type == CT_PushButton || type == CT_TabBarTab) {
            return usual + QSize(type == CT_PushButton ? 18 : 4, 8);
        }
        if (type == CT_ComboBox || type == CT_SpinBox || type == CT_LineEdit) {
            return {usual.width(), option->fontMetrics.height() + 10};
        }
        return type == CT_ItemViewItem ? usual.expandedTo({0, option->fontMetrics.height() + 8}) : usual;
    }

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override {
        const bool refused = hint == SH_ComboBox_Popup || hint == SH_ItemView_ActivateItemOnSingleClick ||
                             hint == SH_EtchDisabledText || hint == SH_ComboBox_AllowWheelScrolling;
        return refused ? 0 : QProxyStyle::styleHint(hint, option, widget, result);
    }
};

} // namespace

void installTheme() {
    QApplication::setStyle(new Style);
    QApplication::setWindowIcon(QIcon(":/pupil.svg"));
    applyColours();
    QObject::connect(QApplication::styleHints(), &QStyleHints::colorSchemeChanged, applyColours);
}

void chooseColourScheme(Qt::ColorScheme scheme) {
    QSettings().setValue(schemeKey, static_cast<int>(scheme));
    applyColours();
}

Qt::ColorScheme chosenColourScheme() {
    return static_cast<Qt::ColorScheme>(std::clamp(QSettings().value(schemeKey).toInt(), 0, 2));
}

} // namespace pupil::ui
