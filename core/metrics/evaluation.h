#pragma once

#include <QList>
#include <QStringList>

#include <span>

namespace pupil {

[[nodiscard]] QList<double> softmax(std::span<const float> logits);

/// The tally of a classifier's answers on pictures whose class is known.
class Evaluation {
public:
    struct Mistake {
        int actual = 0;
        int predicted = 0;
        int count = 0;
        bool operator==(const Mistake&) const = default;
    };

    explicit Evaluation(QStringList classes = {});
    void add(int actual, std::span<const float> logits);

    [[nodiscard]] const QStringList& classes() const { return m_classes; }
    [[nodiscard]] int total() const { return m_total; }
    [[nodiscard]] int correct() const;
    [[nodiscard]] int count(int actual, int predicted) const { return m_confusion[actual][predicted]; }
    [[nodiscard]] int count(int actual) const;
    [[nodiscard]] double accuracy() const { return static_cast<double>(correct()) / m_total; }
    [[nodiscard]] double loss() const { return m_lossSum / m_total; } ///< Mean cross-entropy.
    [[nodiscard]] QList<Mistake> mistakes() const;                    ///< Commonest first.

private:
    QStringList m_classes;
    QList<QList<int>> m_confusion;
    double m_lossSum = 0;
    int m_total = 0;
};

} // namespace pupil
