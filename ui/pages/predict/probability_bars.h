#pragma once

#include <QWidget>

namespace pupil::ui {

/// The likeliest classes for one image.
class ProbabilityBars : public QWidget {
    Q_OBJECT
public:
    ProbabilityBars();
    void setProbabilities(const QStringList& classes, const QList<double>& probabilities);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] int rowHeight() const { return fontMetrics().height() + 18; }
    QList<std::pair<double, QString>> m_top;
};

} // namespace pupil::ui
