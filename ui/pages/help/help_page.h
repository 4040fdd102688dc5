#pragma once

#include <QListWidget>
#include <QTextBrowser>

namespace pupil::ui {

/// The manual, which is built into the program. Nothing is read until it is first shown.
class HelpPage : public QWidget {
    Q_OBJECT
public:
    HelpPage();

    void open(const QString& page); ///< Its path in docs/.

protected:
    void showEvent(QShowEvent* event) override;

private:
    void go(const QUrl& address);
    void search(const QString& text);

    QListWidget* m_contents;
    QTextBrowser* m_text;
};

} // namespace pupil::ui
