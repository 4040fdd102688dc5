#pragma once

#include <QListWidget>

namespace pupil::ui {

/// The numbered steps down the window's left edge.
class Rail : public QListWidget {
    Q_OBJECT
public:
    Rail();
    [[nodiscard]] QList<int> shownRows() const; ///< A step's number is its place among these.
    [[nodiscard]] Qt::Key keyOf(int row) const; ///< The last digit of its number.
};

} // namespace pupil::ui
