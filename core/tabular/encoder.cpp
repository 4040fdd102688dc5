#include "core/tabular/encoder.h"

#include "core/base/json_lists.h"

#include <QDate>

#include <cmath>
#include <ranges>

namespace pupil {
namespace {

using Part = Feature::Part;

constexpr std::array partChoices{Choice{Part::Category, "category", ""}, Choice{Part::Month, "month", ""},
                                 Choice{Part::Weekday, "weekday", ""}, Choice{Part::Hour, "hour", ""},
                                 Choice{Part::Number, "number", ""}};

QString categoryAt(const ColumnValues& column, Part part, int row) {
    if (part == Part::Category) {
        return column.texts[row];
    }
    const double days = column.numbers[row];
    if (std::isnan(days)) {
        return {};
    }
    const QDate date = QDate(1970, 1, 1).addDays(std::llround(std::floor(days)));
    const auto hour = static_cast<int>((days - std::floor(days)) * 24 + 1e-6);
    return toText(std::array{date.month(), date.dayOfWeek(), hour}.at(static_cast<size_t>(part) - 1));
}

Feature categoryFeature(int field, Part part, const ColumnValues& column, std::span<const int> training,
                        const CategoryRule& rule) {
    QHash<QString, int> counts;
    for (const int row : training) {
        ++counts[categoryAt(column, part, row)];
    }
    std::vector<std::pair<int, QString>> ranked;
    for (const auto& [name, count] : counts.asKeyValueRange()) {
        if (count >= rule.leastCount) {
            ranked.emplace_back(-count, name);
        }
    }
    std::ranges::sort(ranked);
    Feature feature{.field = field, .part = part};
    for (const auto& [count, name] : std::span(ranked).first(std::min<size_t>(ranked.size(), rule.most))) {
        feature.categories << name;
        feature.counts << -count;
    }
    return feature;
}

Feature numberFeature(int field, const ColumnValues& column, std::span<const int> training) {
    std::vector<double> present;
    for (const int row : training) {
        if (!std::isnan(column.numbers[row])) {
            present.push_back(column.numbers[row]);
        }
    }
    Scale scale = scaleOf(present);
    if (!present.empty()) {
        const auto middle = present.begin() + std::ssize(present) / 2;
        std::ranges::nth_element(present, middle);
        scale.centre = *middle;
    }
    return {.field = field, .part = Part::Number, .scale = scale};
}

} // namespace

QString CategoryIndex::folded(const QString& name) {
    return name.chopped(name.endsWith(u'.') ? 1 : 0).normalized(QString::NormalizationForm_KC).toCaseFolded();
}

CategoryIndex::CategoryIndex(const QStringList& names) {
    for (int i = 0; i < names.size(); ++i) {
        m_exact[names[i]] = i;
        if (const auto [earlier, isNew] = m_folded.tryInsert(folded(names[i]), i); !isNew) {
            m_twins = m_twins.isEmpty() ? QStringList{names[*earlier], names[i]} : m_twins;
            *earlier = -1;
        }
    }
}

int CategoryIndex::find(const QString& name) const {
    const auto exact = m_exact.constFind(name);
    return exact != m_exact.cend() ? *exact : m_folded.value(folded(name), -1);
}

int Encoder::categoryCount() const {
    return static_cast<int>(std::ranges::find(features, Part::Number, &Feature::part) - features.begin());
}

cv::Mat Encoder::encode(const QList<ColumnValues>& columns) const {
    const ColumnValues& any = columns.first();
    cv::Mat_<float> rows(static_cast<int>(any.texts.size() + std::ssize(any.numbers)),
                         static_cast<int>(features.size()));
    for (int i = 0; i < rows.cols; ++i) {
        const Feature& feature = features[i];
        const ColumnValues& column = columns[feature.field];
        const CategoryIndex categories(feature.categories);
        for (int row = 0; row < rows.rows; ++row) {
            rows(row, i) =
                static_cast<float>(feature.part == Part::Number
                                       ? std::clamp(feature.scale.standard(column.numbers[row]), -1e9, 1e9)
                                       : categories.find(categoryAt(column, feature.part, row)) + 1);
        }
    }
    return rows;
}

Encoder fitEncoder(QList<Field> fields, const QList<ColumnValues>& columns, std::span<const int> training,
                   const CategoryRule& rule) {
    QList<Feature> categories;
    QList<Feature> numbers;
    for (int i = 0; i < fields.size(); ++i) {
        Field& field = fields[i];
        if (field.kind == ColumnKind::Category) {
            field.usual =
                categories.emplace_back(categoryFeature(i, Part::Category, columns[i], training, rule))
                    .categories.value(0);
            continue;
        }
        const double median = numbers.emplace_back(numberFeature(i, columns[i], training)).scale.centre;
        field.usual = field.kind == ColumnKind::Date ? dateText(median) : QString::number(median, 'g', 10);
        if (field.kind == ColumnKind::Date) {
            for (const Part part : {Part::Month, Part::Weekday, Part::Hour}) {
                if (const Feature feature = categoryFeature(i, part, columns[i], training, rule);
                    feature.categories.size() > 1) {
                    categories << feature;
                }
            }
        }
    }
    return {.fields = fields, .features = categories + numbers};
}

cv::Mat binEdges(const cv::Mat& numbers, int bins) {
    cv::Mat_<float> edges(numbers.cols, bins + 1);
    for (int column = 0; column < numbers.cols; ++column) {
        const cv::Mat_<float> cells = numbers.col(column);
        std::vector<float> values(cells.begin(), cells.end());
        std::erase_if(values, [](float value) { return std::isnan(value); });
        std::ranges::sort(values);
        // Each edge takes its share of what is left, so a value that most rows have does not use up the bins.
        auto at = values.begin();
        for (int edge = 0; edge <= bins; ++edge) {
            edges(column, edge) = values.empty() ? 0 : *at;
            if (const auto above = std::upper_bound(at, values.end(), edges(column, edge));
                above != values.end() && edge < bins) {
                at = above + (values.end() - above - 1) / (bins - edge);
            }
        }
    }
    return edges;
}

QJsonObject toJson(const Encoder& encoder) {
    QJsonArray fields;
    for (const Field& field : encoder.fields) {
        fields << QJsonObject{
            {"name", field.name}, {"kind", keyOf(columnKindChoices, field.kind)}, {"usual", field.usual}};
    }
    QJsonArray features;
    for (const Feature& feature : encoder.features) {
        features << QJsonObject{{"column", feature.field},
                                {"part", keyOf(partChoices, feature.part)},
                                {"categories", toJsonArray(feature.categories)},
                                {"counts", toJsonArray(feature.counts)},
                                {"median", feature.scale.centre},
                                {"deviation", feature.scale.deviation}};
    }
    return {{"columns", fields}, {"inputs", features}};
}

std::optional<Encoder> encoderFromJson(const QJsonValue& json) {
    Encoder encoder;
    for (const QJsonValue field : json["columns"].toArray()) {
        encoder.fields.append(
            {.name = field["name"].toString(),
             .kind = valueOf(columnKindChoices, field["kind"].toString(), tr("kind of column")),
             .usual = field["usual"].toString()});
    }
    for (const QJsonValue entry : json["inputs"].toArray()) {
        const Feature feature{.field = entry["column"].toInt(-1),
                              .part = valueOf(partChoices, entry["part"].toString(), tr("kind of input")),
                              .categories = listFromJson<QString>(entry["categories"]),
                              .counts = listFromJson<int>(entry["counts"]),
                              .scale = {entry["median"].toDouble(), entry["deviation"].toDouble()}};
        const ColumnKind kind = encoder.fields.value(feature.field, {.kind = ColumnKind::Ignore}).kind;
        const bool fits =
            feature.part == Part::Category
                ? kind == ColumnKind::Category
                : kind == ColumnKind::Date || (kind == ColumnKind::Number && feature.part == Part::Number);
        if (!fits || feature.scale.deviation <= 0 || feature.counts.size() != feature.categories.size()) {
            return {};
        }
        encoder.features << feature;
    }
    const bool isInOrder = std::ranges::is_partitioned(
        encoder.features, [](const Feature& feature) { return feature.part != Part::Number; });
    const auto isRead = [&](int field) {
        return std::ranges::contains(encoder.features, field, &Feature::field);
    };
    return isInOrder && !encoder.features.isEmpty() && encoder.fields.size() <= columnLimit &&
                   std::ranges::all_of(std::views::iota(0, static_cast<int>(encoder.fields.size())),
                                       isRead) &&
                   encoder.features.size() <= 4 * columnLimit
               ? std::optional(encoder)
               : std::nullopt;
}

} // namespace pupil
