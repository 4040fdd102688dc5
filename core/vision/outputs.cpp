#include "core/vision/outputs.h"

#include "core/distributed/packing.h"
#include "core/vectors/matrix.h"
#include "core/vision/vision_task.h"

namespace pupil {

Outputs Outputs::joined(const Outputs& more) const {
    if (rows.isEmpty() || more.rows.isEmpty()) {
        return rows.isEmpty() ? more : *this;
    }
    Outputs both{.rows = rows};
    cv::vconcat(logits, more.logits, both.logits);
    cv::vconcat(vectors, more.vectors, both.vectors);
    for (const auto& [hash, row] : more.rows.asKeyValueRange()) {
        both.rows[hash] = rows.value(hash, logits.rows + row);
    }
    return both;
}

void Outputs::append(const Outputs& batch) {
    logits.push_back(batch.logits);
    vectors.push_back(batch.vectors);
}

QDataStream& operator<<(QDataStream& stream, const Outputs& outputs) {
    return stream << outputs.logits << outputs.vectors << outputs.rows << outputs.tiles << outputs.notes;
}

QDataStream& operator>>(QDataStream& stream, Outputs& outputs) {
    return stream >> outputs.logits >> outputs.vectors >> outputs.rows >> outputs.tiles >> outputs.notes;
}

Outputs outputsFrom(const QByteArray& bytes) {
    Outputs outputs;
    if (!bytes.isEmpty()) {
        unpack(bytes, outputs);
    }
    return outputs;
}

Assessment assess(const Outputs& outputs, const QList<Example>& examples, const ModelCard& card) {
    Assessment assessment{.evaluation = ClassEvaluation(card.classes, card.threshold),
                          .regression = {.scale = card.scale.value_or(Scale())},
                          .measure = card.measure()};
    for (const Example& example : examples) {
        const int row = outputs.rows.value(example.hash, -1);
        if (row < 0) {
            continue;
        }
        if (card.scale) {
            assessment.regression.pairs.emplace_back(example.value,
                                                     card.scale->original(outputs.logits.at<float>(row)));
        } else {
            assessment.evaluation.add(example.labels, card.tempered(rowOf(outputs.logits, row)),
                                      example.cluster);
        }
        assessment.items << example.item;
    }
    card.definition().amend(assessment);
    return assessment;
}

Assessment assess(const Outputs& outputs, const Dataset& dataset, const ModelCard& card,
                  std::optional<Split> only) {
    const QList<Example> examples = examplesFor(dataset, card, only);
    const auto hasOne = [](const Example& example) { return example.labels.size() == 1; };
    if (card.givesOneClass() && !std::ranges::all_of(examples, hasOne)) {
        throw Error(tr("Some images have several labels, and the model gives each image one."),
                    tr("Label them with one class each."), Error::Kind::Mismatch)
            .about(dataset.root);
    }
    Assessment assessment = assess(outputs, examples, card);
    // A threshold or a temperature is chosen on the validation images, or on another folder.
    if (only.value_or(Split::Valid) == Split::Valid) {
        assessment.plannedThreshold = card.plannedThreshold;
        assessment.hasMovedLimit = card.limitShift != 0;
        assessment.isScaled = card.temperature != 1;
    }
    return assessment;
}

} // namespace pupil
