#include "ui/widgets/page.h"

#include "ui/widgets/parts.h"

namespace pupil::ui {

void Page::setParts(QWidget* empty, QLayout* content) {
    addWidget(empty);
    addWidget(holder(content));
    content->setSpacing(pageMargin);
    setContentsMargins(pageMargin, pageMargin, pageMargin, pageMargin / 2);
}

QPushButton* Page::linkTo(Workbench::Page page, const QString& text) const {
    QPushButton* button = primaryButton(text);
    connect(button, &QPushButton::clicked, &m_bench,
            [&bench = m_bench, page] { Q_EMIT bench.pageWanted(page); });
    return button;
}

} // namespace pupil::ui
