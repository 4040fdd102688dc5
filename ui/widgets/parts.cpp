#include "ui/widgets/parts.h"

#include "core/base/text.h"
#include "ui/widgets/fold_panel.h"

#include <QDialog>
#include <QFormLayout>
#include <QIcon>
#include <QRegularExpression>
#include <QScrollArea>
#include <QTabWidget>
#include <QToolButton>

namespace pupil::ui {
namespace {

template <class Layout>
Layout* filled(std::initializer_list<QWidget*> widgets) {
    auto* layout = new Layout;
    layout->setContentsMargins({});
    layout->setSpacing(8);
    for (QWidget* widget : widgets) {
        if (widget != nullptr) {
            layout->addWidget(widget);
        } else {
            layout->addStretch(1);
        }
    }
    return layout;
}

} // namespace

QLabel* plainLabel(const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setText(text);
    // A long name with no spaces must not widen the window.
    label->setMinimumWidth(40);
    return label;
}

QLabel* hintLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QLabel* heading(const QString& text, double scale) {
    QLabel* label = plainLabel(text);
    QFont font = label->font();
    font.setPointSizeF(font.pointSizeF() * scale);
    font.setWeight(QFont::DemiBold);
    label->setFont(font);
    label->setWordWrap(false);
    return label;
}

QString plainToolTip(const QString& text) {
    return "<qt>" + text.toHtmlEscaped().replace(u'\n', "<br>") + "</qt>";
}

QString withoutFlags(QString message) {
    static const QRegularExpression flags(R"( \(--[a-z][^()]*\)(?=[.,]( |\n|$)| [a-z]))");
    return message.remove(flags);
}

QString capitalised(QString text) {
    return text.replace(0, 1, text.left(1).toUpper());
}

QString menuText(const QString& text) {
    return text.simplified().replace(u'&', "&&");
}

void showTab(QTabWidget& tabs, int index, bool isShown) {
    if (tabs.isTabVisible(index) != isShown) {
        tabs.setTabVisible(index, isShown);
    }
}

QPushButton* primaryButton(const QString& text) {
    auto* button = new QPushButton(text);
    button->setProperty(primaryProperty, true);
    return button;
}

QVBoxLayout* column(std::initializer_list<QWidget*> widgets) {
    return filled<QVBoxLayout>(widgets);
}

QHBoxLayout* row(std::initializer_list<QWidget*> widgets) {
    return filled<QHBoxLayout>(widgets);
}

QBoxLayout* stretching(int index, QBoxLayout* layout) {
    layout->setStretch(index, 1);
    return layout;
}

QWidget* holder(QLayout* layout) {
    auto* widget = new QWidget;
    layout->setContentsMargins({});
    widget->setLayout(layout);
    return widget;
}

void setUpDialog(QDialog& dialog, const QString& title, QLayout* content) {
    dialog.setAttribute(Qt::WA_DeleteOnClose);
    dialog.setWindowTitle(title);
    content->setContentsMargins(pageMargin, pageMargin, pageMargin, pageMargin);
    dialog.setLayout(content);
}

void explain(QWidget* control, const QString& name, const QString& help) {
    control->setAccessibleName(name);
    control->setAccessibleDescription(help);
    control->setToolTip(plainToolTip(help));
}

void addField(QFormLayout* form, const QString& label, QWidget* field, const QString& help) {
    explain(field, label, help);
    field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    form->addRow(label, field);
    if (QWidget* caption = form->labelForField(field)) {
        caption->setToolTip(field->toolTip());
    }
}

QWidget* scrolling(QBoxLayout* content) {
    content->addStretch(1);
    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setWidgetResizable(true);
    scroller->setWidget(holder(content));
    return scroller;
}

QWidget* sidePanel(const QString& title, QBoxLayout* content, QWidget* footer) {
    return new FoldPanel(title, holder(column({scrolling(content), footer})));
}

QWidget* folded(const QString& title, QWidget* content) {
    auto* button = new QToolButton;
    button->setText(title);
    button->setCheckable(true);
    button->setAutoRaise(true);
    button->setArrowType(Qt::RightArrow);
    button->setIconSize({10, 10});
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    content->hide();
    QObject::connect(button, &QToolButton::toggled, content, [button, content](bool open) {
        button->setArrowType(open ? Qt::DownArrow : Qt::RightArrow);
        content->setVisible(open);
    });
    return holder(column({button, content}));
}

QWidget* emptyPage(const QString& title, const QString& text, std::initializer_list<QWidget*> buttons) {
    auto* logo = new QLabel;
    logo->setPixmap(QIcon(":/pupil.svg").pixmap(72));
    QVBoxLayout* content = column({nullptr});
    content->setSpacing(14);
    for (QLabel* label : {logo, heading(title, 1.7), hintLabel(text)}) {
        label->setAlignment(Qt::AlignCenter);
        content->addWidget(label);
    }
    QHBoxLayout* actions = row(buttons);
    actions->insertStretch(0);
    actions->addStretch();
    content->addLayout(actions);
    content->addStretch(1);
    QWidget* middle = holder(content);
    middle->setMaximumWidth(560);
    QHBoxLayout* centred = row({nullptr, middle, nullptr});
    centred->setStretch(1, 100);
    return holder(centred);
}

QPushButton* actionButton(QPushButton* button, const std::function<void()>& act) {
    QObject::connect(button, &QPushButton::clicked, button, act);
    return button;
}

} // namespace pupil::ui
