#include "core/tasks/tabular/table_export.h"

#include "core/base/files.h"
#include "core/base/json_lists.h"
#include "core/nn/onnx/onnx_file.h"
#include "core/nn/row_networks.h"
#include "core/nn/term.h"
#include "core/report/render.h"
#include "core/tabular/cells.h"

#include <QFileInfo>
#include <QJsonDocument>

namespace pupil {
namespace {

QString jsonText(const QStringList& texts) {
    return QString::fromUtf8(QJsonDocument(toJsonArray(texts)).toJson(QJsonDocument::Compact));
}

/// A graph cannot fold text, so it lists the usual other spellings of each category.
Term categoryPositions(const Term& texts, const QStringList& categories) {
    const CategoryIndex index(categories);
    QMap<QString, int> positions;
    for (const QString& name : categories + missingWords()) {
        for (const QString& spelling : {name, name.toLower(), name.toUpper(),
                                        name.left(1).toUpper() + name.mid(1).toLower(), name + u'.'}) {
            positions[spelling] =
                index.find(categories.contains(spelling) ? spelling : categoryIn(spelling)) + 1;
        }
    }
    Graph::Texts keys;
    std::ranges::transform(positions.keys(), std::back_inserter(keys), &QString::toStdString);
    return texts.through("LabelEncoder", {},
                         {{"keys_strings", keys},
                          {"values_int64s", Graph::Numbers(positions.begin(), positions.end())},
                          {"default_int64", int64_t{0}}});
}

Term remainderOf(const Term& whole, double divisor) {
    return whole - (whole / divisor).floor() * divisor;
}

/// From 1 to 12, by counting years from March, so that a leap day comes last.
Term monthOf(const Term& day) {
    const Term ofEra = remainderOf(day + 719'468, 146'097);
    const Term year =
        ((ofEra - (ofEra / 1460).floor() + (ofEra / 36'524).floor() - (ofEra / 146'096).floor()) / 365)
            .floor();
    const Term ofYear = ofEra - year * 365 - (year / 4).floor() + (year / 100).floor();
    return remainderOf(((ofYear * 5 + 2) / 153).floor() + 2, 12) + 1;
}

Term datePositions(Graph& graph, const Term& days, const Feature& feature) {
    const Term isMissing = days.as(Graph::Type::Float).through("IsNaN");
    const Term known = isMissing.through("Where", {days.number(0).name(), days.name()});
    const Term day = known.floor();
    const auto partOfDate = [&] {
        if (feature.part == Feature::Part::Hour) {
            return ((known - day) * 24 + 1e-6).floor();
        }
        return feature.part == Feature::Part::Month ? monthOf(day) : remainderOf(day + 3, 7) + 1;
    };
    constexpr int missing = 25;
    Graph::Numbers positions;
    for (int part = 0; part <= missing; ++part) {
        positions.push_back(feature.categories.indexOf(part < missing ? toText(part) : QString()) + 1);
    }
    const Term place =
        partOfDate().atLeast(isMissing.as(Graph::Type::Double) * missing).as(Graph::Type::Whole);
    return {graph, graph.add("Gather", {graph.wholes(positions), place.name()})};
}

/// The names of the columns in the graph's two inputs.
struct Columns {
    explicit Columns(const Encoder& encoder) {
        for (const Field& field : encoder.fields) {
            (field.kind == ColumnKind::Category ? categories : numbers) << field.name;
            dates << (field.kind == ColumnKind::Date ? QStringList{field.name} : QStringList());
        }
    }

    QStringList categories;
    QStringList numbers;
    QStringList dates; ///< Among the numbers.
};

/// As Encoder::encode().
std::string encodingIn(Graph& graph, const Encoder& encoder, const Columns& columns) {
    std::vector<std::string> parts;
    for (const Feature& feature : encoder.features) {
        const bool isText = feature.part == Feature::Part::Category;
        const qsizetype place =
            (isText ? columns.categories : columns.numbers).indexOf(encoder.fields[feature.field].name);
        Term cells = Term(graph, isText ? "categories" : "numbers")
                         .through("Gather", {graph.wholes({place})}, {{"axis", int64_t{1}}});
        if (feature.part == Feature::Part::Number) {
            cells = (cells - feature.scale.centre) / feature.scale.deviation;
        } else {
            cells =
                isText ? categoryPositions(cells, feature.categories) : datePositions(graph, cells, feature);
        }
        parts.push_back(cells.as(Graph::Type::Float).name());
    }
    return graph.add("Concat", parts, {{"axis", int64_t{1}}});
}

std::vector<OnnxValue> answersIn(Graph& graph, const Term& outputs, const Target& target) {
    if (target.isNumber()) {
        Term values =
            outputs.shaped({-1}).as(Graph::Type::Double) * target.scale.deviation + target.scale.centre;
        values = target.range.size() == 2 ? values.atLeast(target.range[0]).atMost(target.range[1]) : values;
        return {{"value", Graph::Type::Double, {"rows"}, values.name()}};
    }
    Graph::Texts names;
    std::ranges::transform(target.classes, std::back_inserter(names), &QString::toStdString);
    const Term best = outputs.through("ArgMax", {}, {{"axis", int64_t{1}}, {"keepdims", int64_t{0}}});
    return {{"probabilities",
             Graph::Type::Float,
             {"rows", target.classes.size()},
             outputs.through("Softmax").name()},
            {"label", Graph::Type::Text, {"rows"}, graph.add("Gather", {graph.texts(names), best.name()})}};
}

} // namespace

Summary exportTableModel(const TableModel& model, const QString& path) {
    const TableCard& card = model.card();
    const Columns columns(card.encoder);
    Graph graph;
    const Term outputs(graph, model.network().describe(graph, encodingIn(graph, card.encoder, columns)));
    OnnxEnds ends{.outputs = answersIn(graph, outputs, card.target)};
    if (!columns.numbers.isEmpty()) {
        ends.inputs.push_back({"numbers", Graph::Type::Double, {"rows", columns.numbers.size()}});
    }
    if (!columns.categories.isEmpty()) {
        ends.inputs.push_back({"categories", Graph::Type::Text, {"rows", columns.categories.size()}});
    }
    QJsonObject fields{{"numbers", jsonText(columns.numbers)},
                       {"categories", jsonText(columns.categories)},
                       {"dates", jsonText(columns.dates)},
                       {"classes", jsonText(card.target.classes)}};
    writeFile(path, onnxBytes(graph, ends, fields));

    fields["path"] = jsonText({QFileInfo(path).absoluteFilePath()}).sliced(1).chopped(1);
    fields["separator"] = jsonText({QString(QLatin1Char(card.separator))}).sliced(1).chopped(1);
    fields["has_comma"] = card.notation.mark == DecimalMark::Comma;
    fields["day_first"] = card.notation.order != DateOrder::MonthFirst;
    fields["output"] = QString::fromStdString(ends.outputs.back().name);
    fields["missing"] = jsonText(missingWords());
    const QString python = render("table.py.inja", fields);
    return {.json = {{"path", path}, {"python", python}},
            .lines = {fill(tr("Wrote %1"), path), u'\n' + python}};
}

} // namespace pupil
