#include "core/nn/ensemble.h"

#include "core/nn/architecture.h"
#include "core/nn/layers.h"

#include <QJsonObject>

#include <mutex>

namespace pupil {
namespace {

struct BackboneOutline {
    QList<qint64> channels;
    QStringList names;
    qint64 features = 0;
    bool hasNeck = false;
};

/// Building a backbone takes a moment, so each is built once.
BackboneOutline outlineOfBackbone(const QString& key) {
    static std::mutex mutex;
    static QHash<QString, BackboneOutline> known;
    const std::scoped_lock lock(mutex);
    if (!known.contains(key)) {
        const BackboneLayers layers = backboneNamed(key).build();
        BackboneOutline& outline =
            known[key] = {.features = layers.features, .hasNeck = !layers.neck.empty()};
        for (const Stage& stage : layers.stages) {
            if (stage.stride > 0) {
                outline.channels << stage.channels;
                outline.names << QString::fromStdString(stage.name);
            }
        }
    }
    return known[key];
}

QList<Tap> everyTap() {
    QList<Tap> taps{Tap()};
    for (const Pooling pooling : {Pooling::Mean, Pooling::Maximum, Pooling::Grid}) {
        for (int map = 0; map < mapCount; ++map) {
            taps.append({.pooling = pooling, .map = map});
        }
    }
    return taps;
}

Error damagedEnsemble() {
    return {tr("The list of the model's backbones is damaged."), tr("Copy the file again from its source."),
            Error::Kind::Damaged};
}

Member memberFromJson(const QJsonValue& json) {
    Member member{.backbone = backboneNamed(json["model"].toString()).key,
                  .taps = {},
                  .views = {},
                  .stride = json["stride"].toInt()};
    const QList<Tap> known = everyTap();
    for (const QJsonValue key : json["taps"].toArray()) {
        const auto tap = std::ranges::find(known, key.toString(), [](const Tap& one) { return keyOf(one); });
        member.taps << (tap != known.end() && !member.taps.contains(*tap) ? *tap : throw damagedEnsemble());
    }
    for (const QJsonValue number : json["views"].toArray()) {
        const int bits = number.toInt(-1);
        const bool isNew = bits >= 0 && bits < 2 * view_bit::transposed && !member.views.contains(bits);
        member.views << (isNew ? bits : throw damagedEnsemble());
    }
    const bool onlyShrinks = member.stride == 0 || (member.stride >= 16 && member.stride <= largestSize);
    if (!onlyShrinks || member.views.isEmpty() || !member.taps.startsWith(Tap())) {
        throw damagedEnsemble();
    }
    return member;
}

} // namespace

int Member::inputSide(int side) const {
    const int patch = backboneNamed(backbone).patch;
    return stride > 0 && patch > 0 ? std::max(1, (side + stride / 2) / stride) * patch : side;
}

qint64 Member::widthOf(const Tap& tap) const {
    const BackboneOutline outline = outlineOfBackbone(backbone);
    if (tap.pooling == Pooling::Output) {
        return outline.features;
    }
    return outline.channels[tap.map] * (tap.pooling == Pooling::Grid ? gridSide * gridSide : 1);
}

qint64 Member::width() const {
    qint64 sum = 0;
    for (const Tap& tap : taps) {
        sum += widthOf(tap);
    }
    return sum;
}

QStringList Member::mapNames() const {
    return outlineOfBackbone(backbone).names;
}

Member withAllTaps(Member member) {
    const BackboneOutline outline = outlineOfBackbone(member.backbone);
    member.taps = everyTap();
    member.taps.removeIf([&](const Tap& tap) {
        // A grid is wide, so only the middle maps get one. With no neck, the last map's mean is the output.
        const bool fitsGrid = tap.map == 1 || (tap.map == 2 && outline.channels[2] <= 256);
        return tap.pooling == Pooling::Grid
                   ? !fitsGrid
                   : tap.pooling == Pooling::Mean && tap.map == mapCount - 1 && !outline.hasNeck;
    });
    return member;
}

qint64 widthOf(const Ensemble& ensemble) {
    qint64 sum = 0;
    for (const Member& member : ensemble) {
        sum += member.width();
    }
    return sum;
}

QString titleOf(const Ensemble& ensemble) {
    QStringList titles;
    for (const Member& member : ensemble) {
        titles << backboneNamed(member.backbone).title;
    }
    titles.removeDuplicates();
    return titles.join(" + ");
}

QString keyOf(const Tap& tap) {
    constexpr std::array keys{"output", "mean", "max", "grid"};
    return keys.at(std::to_underlying(tap.pooling)) +
           (tap.pooling == Pooling::Output ? QString() : QString::number(tap.map + 1));
}

std::string prefixOfMember(qsizetype position) {
    return "members." + std::to_string(position) + '.';
}

QJsonArray toJson(const Ensemble& ensemble) {
    QJsonArray json;
    for (const Member& member : ensemble) {
        QJsonArray taps;
        for (const Tap& tap : member.taps) {
            taps << keyOf(tap);
        }
        QJsonArray views;
        std::ranges::copy(member.views, std::back_inserter(views));
        json << QJsonObject{
            {"model", member.backbone}, {"taps", taps}, {"views", views}, {"stride", member.stride}};
    }
    return json;
}

Ensemble ensembleFromJson(const QJsonValue& json) {
    constexpr qsizetype mostMembers = 8;
    if (json.toArray().size() > mostMembers) {
        throw damagedEnsemble();
    }
    Ensemble ensemble;
    for (const QJsonValue member : json.toArray()) {
        ensemble << memberFromJson(member);
    }
    return ensemble;
}

} // namespace pupil
