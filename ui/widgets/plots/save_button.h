#pragma once

#include "core/jobs/job_runner.h"

#include <QToolButton>

namespace pupil::ui {

/// Saves a chart as an image, as vectors, or as its numbers.
class SaveButton : public QToolButton {
    Q_OBJECT
public:
    using Table = std::function<QList<QStringList>()>;

    struct Figure {
        std::function<QSize()> size;
        std::function<void(QPaintDevice&)> paint; ///< At that size.
        std::function<Table()> table;             ///< What it returns is called on another thread.
    };

    explicit SaveButton(Figure figure);
    void save(const QString& path); ///< As PDF or CSV if that is its extension, and else as PNG.

Q_SIGNALS:
    void said(const QString& outcome);
    void refused(const QString& message);

private:
    [[nodiscard]] std::function<QByteArray()> encoderFor(const QString& extension) const;

    Figure m_figure;
    JobRunner m_writer{this};
};

} // namespace pupil::ui
