#pragma once

#include <QList>
#include <QStringList>

#include <optional>
#include <span>

namespace pupil {

[[nodiscard]] QList<double> softmax(std::span<const float> logits);
[[nodiscard]] QList<double> sigmoids(std::span<const float> logits);

/// The tally of a classifier's answers on pictures whose classes are known.
class Evaluation {
public:
    struct Mistake {
        int actual = 0;
        int predicted = 0;
        int count = 0;
        bool operator==(const Mistake&) const = default;
    };

    /// Of one class's yes-or-no answers, in multi-label data.
    struct Tally {
        int found = 0;
        int missed = 0;
        int falseAlarms = 0;

        [[nodiscard]] double f1() const;
        bool operator==(const Tally&) const = default;
    };

    /// With a threshold, each class is a question of its own, answered yes from that probability up.
    explicit Evaluation(QStringList classes = {}, std::optional<double> threshold = {});
    void add(const QList<int>& actual, std::span<const float> logits);

    [[nodiscard]] const QStringList& classes() const { return m_classes; }
    [[nodiscard]] bool isMultiLabel() const { return m_threshold.has_value(); }
    [[nodiscard]] int total() const { return m_total; }
    [[nodiscard]] int correct() const { return m_correct; } ///< Pictures with every label right.
    /// The share of pictures that are right, or in multi-label data of the yes-or-no answers.
    [[nodiscard]] double accuracy() const;
    [[nodiscard]] double loss() const { return m_lossSum / m_total; } ///< Mean cross-entropy.

    // With one label per picture.
    [[nodiscard]] int count(int actual, int predicted) const { return m_confusion[actual][predicted]; }
    [[nodiscard]] int count(int actual) const;
    [[nodiscard]] QList<Mistake> mistakes() const; ///< Commonest first.

    // With several.
    [[nodiscard]] const QList<Tally>& tallies() const { return m_tallies; }
    [[nodiscard]] Tally overall() const;

private:
    QStringList m_classes;
    std::optional<double> m_threshold;
    QList<QList<int>> m_confusion;
    QList<Tally> m_tallies;
    double m_lossSum = 0;
    int m_total = 0;
    int m_correct = 0;
};

} // namespace pupil
