#include "core/vision/packed_answers.h"

#include "core/annotations/masks.h"

namespace pupil {

QDataStream& operator<<(QDataStream& stream, const Box& box) {
    return stream << box.label << box.area << box.isCrowd << box.score << QJsonValue(toJson(box.mask));
}

QDataStream& operator>>(QDataStream& stream, Box& box) {
    QJsonValue mask;
    stream >> box.label >> box.area >> box.isCrowd >> box.score >> mask;
    box.mask = maskFromJson(mask);
    return stream;
}

QDataStream& operator<<(QDataStream& stream, const Prediction& answer) {
    const Policy::Ruling ruling = answer.ruling.value_or(Policy::Ruling());
    return stream << answer.path << answer.probabilities << answer.labels << answer.unfamiliar << answer.tile
                  << answer.note << answer.size << answer.value.has_value() << answer.value.value_or(0)
                  << answer.ruling.has_value() << ruling.label << ruling.alarm << ruling.unsure
                  << answer.objects.has_value() << answer.objects.value_or(QList<Box>());
}

QDataStream& operator>>(QDataStream& stream, Prediction& answer) {
    const auto readOptional = [&]<class Value>(std::optional<Value>& optional, const auto& read) {
        bool isSet = false;
        stream >> isSet;
        read(optional.emplace());
        optional = isSet ? optional : std::nullopt;
    };
    stream >> answer.path >> answer.probabilities >> answer.labels >> answer.unfamiliar >> answer.tile >>
        answer.note >> answer.size;
    readOptional(answer.value, [&](double& value) { stream >> value; });
    readOptional(answer.ruling,
                 [&](Policy::Ruling& ruling) { stream >> ruling.label >> ruling.alarm >> ruling.unsure; });
    readOptional(answer.objects, [&](QList<Box>& boxes) { stream >> boxes; });
    return stream;
}

QDataStream& operator<<(QDataStream& stream, const Unreadable& file) {
    return stream << file.path << file.reason;
}

QDataStream& operator>>(QDataStream& stream, Unreadable& file) {
    return stream >> file.path >> file.reason;
}

} // namespace pupil
