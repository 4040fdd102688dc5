#pragma once

#include "ui/app/state/data_state.h"

class QAction;
class QMenu;

namespace pupil::ui {

class ImageGrid;

/// What can be done to a grid's selection, by key and from its context menu.
class ImageActions : public QObject {
    Q_OBJECT
public:
    ImageActions(ImageGrid& grid, DataState& state);
    void acceptSuggestions();
    void setEnabled(bool enabled) { m_enabled = enabled; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QAction* addAction(const QString& text, const QKeySequence& key, const std::function<void()>& act);
    void apply(const std::function<Edit(const Ids&)>& makeEdit, bool movesOn = false);
    void showMenu(const QPoint& position);

    ImageGrid& m_grid;
    DataState& m_state;
    QAction* m_noneOfThem = nullptr;
    bool m_enabled = true;
};

} // namespace pupil::ui
