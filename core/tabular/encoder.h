#pragma once

// From columns to a network's input. All that it knows comes from the training rows.

#include "core/tabular/columns.h"

#include <QJsonObject>

#include <opencv2/core/mat.hpp>

namespace pupil {

/// Finds a category by its name, or else whatever its letters' case and width and its last full stop.
class CategoryIndex {
public:
    explicit CategoryIndex(const QStringList& names);
    [[nodiscard]] int find(const QString& name) const; ///< -1 if there is none.
    /// Two names that differ only in those, if any do.
    [[nodiscard]] const QStringList& twins() const { return m_twins; }

private:
    [[nodiscard]] static QString folded(const QString& name);

    QHash<QString, int> m_exact;
    QHash<QString, int> m_folded;
    QStringList m_twins;
};

/// A column that a model reads.
struct Field {
    QString name;
    ColumnKind kind = ColumnKind::Category;
    QString usual; ///< Its commonest or its middle value.
};

/// One of the network's inputs. A date gives a number, and a category for each of its parts.
struct Feature {
    enum class Part { Category, Month, Weekday, Hour, Number };

    int field = 0;
    Part part = Part::Category;
    QStringList categories; ///< The commonest first. The empty one stands for a missing cell.
    QList<int> counts;
    Scale scale; ///< Of a number. Its centre is the median, which so takes the place of a missing one.
};

struct Encoder {
    QList<Field> fields;
    QList<Feature> features; ///< The numbers last.

    /// One row of floats for each row, as a RowNetwork takes them. `columns` goes with `fields`.
    [[nodiscard]] cv::Mat encode(const QList<ColumnValues>& columns) const;
    [[nodiscard]] int categoryCount() const;
    [[nodiscard]] int numberCount() const { return static_cast<int>(features.size()) - categoryCount(); }
};

/// Which categories get a place of their own. The rest count as unknown.
struct CategoryRule {
    int leastCount = 1;
    qsizetype most = 0;
};

[[nodiscard]] Encoder fitEncoder(QList<Field> fields, const QList<ColumnValues>& columns,
                                 std::span<const int> training, const CategoryRule& rule);
/// For each number, `bins` + 1 rising edges between which its training values lie about evenly.
[[nodiscard]] cv::Mat binEdges(const cv::Mat& numbers, int bins);

[[nodiscard]] QJsonObject toJson(const Encoder& encoder);
[[nodiscard]] std::optional<Encoder> encoderFromJson(const QJsonValue& json); ///< None if it is damaged.

} // namespace pupil
