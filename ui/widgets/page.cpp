#include "ui/widgets/page.h"

#include "ui/widgets/parts.h"

namespace pupil::ui {

void Page::setParts(QWidget* empty, QLayout* content) {
    addWidget(empty);
    addWidget(holder(content));
    content->setSpacing(8);
    setContentsMargins(pageMargin, 12, 12, 4);
}

QPushButton* Page::linkTo(Step page, const QString& text) {
    QPushButton* button = primaryButton(text);
    connect(button, &QPushButton::clicked, this, [this, page] { Q_EMIT pageWanted(page); });
    return button;
}

} // namespace pupil::ui
