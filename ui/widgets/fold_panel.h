#pragma once

#include <QAbstractButton>

namespace pupil::ui {

/// A panel at a page's right edge, with a handle that folds it away.
class FoldPanel : public QWidget {
    Q_OBJECT
public:
    FoldPanel(const QString& title, QWidget* content);

    void setOpen(bool isOpen) { m_handle->setChecked(isOpen); }
    [[nodiscard]] bool isOpen() const { return m_handle->isChecked(); }
    [[nodiscard]] QAbstractButton& handle() const {
        return *m_handle;
    } ///< Its text shows while it is folded.

private:
    QAbstractButton* m_handle;
};

} // namespace pupil::ui
