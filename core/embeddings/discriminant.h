#pragma once

// The light classifier on embeddings: linear discriminant analysis with a shrunk covariance. It has a
// closed form, so it refits at once, and it does well from one image of a class to thousands.

#include "core/embeddings/features.h"

namespace pupil {

/// The used images that have features.
struct Examples {
    Examples(const Dataset& dataset, const Features& features,
             const std::function<bool(const Item&)>& counts = &Item::isUsed);

    QList<const Item*> items; ///< Into the dataset.
    QList<int> classes;       ///< Those that have an example, as positions in Dataset::classes.
    QList<QList<int>> labels; ///< For each item, positions in `classes`.
    std::vector<int> rows;    ///< For each item, in the features.
    bool multiLabel;
};

class Discriminant {
public:
    /// Needs two classes, or one with multi-label data.
    Discriminant(const Examples& examples, const Features& features, Job& job);

    /// For each example and class, a score from a fit that saw neither it nor its relatives. The only
    /// example of a class has to be scored by the fit that saw it.
    [[nodiscard]] const cv::Mat& heldOutScores() const { return m_heldOut; }
    [[nodiscard]] bool isHeldOut(int example) const { return !m_isAlone[example]; }
    [[nodiscard]] cv::Mat scores(const cv::Mat& vectors) const { return m_fit.scores(vectors); }

    struct Fit {
        cv::Mat weights;
        cv::Mat offsets;
        [[nodiscard]] cv::Mat scores(const cv::Mat& vectors) const;
    };
    [[nodiscard]] const Fit& fit() const { return m_fit; }

private:
    Fit m_fit;
    cv::Mat m_heldOut;
    std::vector<bool> m_isAlone;
};

/// As Discriminant::heldOutScores(), from fits to half as many examples.
[[nodiscard]] cv::Mat heldOutFromHalf(const Examples& examples, const Features& features, Job& job);

} // namespace pupil
