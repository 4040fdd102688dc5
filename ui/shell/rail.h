#pragma once

#include <QListWidget>

namespace pupil::ui {

/// The numbered steps down the window's left edge.
class Rail : public QListWidget {
    Q_OBJECT
public:
    Rail();
};

} // namespace pupil::ui
