#include "core/project/edits.h"

#include "core/annotations/masks.h"
#include "core/annotations/painting.h"
#include "core/dataset/labelling.h"
#include "core/dataset/stacks.h"
#include "core/project/found_labels.h"

namespace pupil::edits {
namespace {

using Change = std::function<void(Decision&, const Item&)>;

void changeEach(Curation& curation, const Dataset& dataset, const Ids& ids, const Change& change) {
    const Dataset all = filesAndPartsOf(dataset);
    for (const int id : ids) {
        if (const Item* item = all.find(id)) {
            change(curation.decisions[id], *item);
        }
    }
}

Edit forEach(const QString& title, const Ids& ids, const Change& change) {
    return {.title = fill(title, ids.size() == 1 ? tr("1 image") : fill(tr("%1 images"), ids.size())),
            .change = [ids, change](Curation& curation, const Dataset& dataset) {
                changeEach(curation, dataset, ids, change);
            }};
}

/// In a dataset of places, the images get what `placesOf` gives, and keep their labels.
Edit forEachOfEitherKind(const QString& title, const Ids& ids, const Change& change,
                         const std::function<Objects(const Item&, const Dataset&)>& placesOf = {}) {
    const Edit ofLabels = forEach(title, ids, change);
    return {.title = ofLabels.title, .change = [=](Curation& curation, const Dataset& dataset) {
                const Change ofPlaces = [&](Decision& decision, const Item& item) {
                    decision.setPlaces(dataset.annotated, placesOf ? placesOf(item, dataset) : Objects());
                };
                changeEach(curation, dataset, ids, dataset.hasPlaces() ? ofPlaces : change);
            }};
}

void setLabels(Decision& decision, Origin origin, QStringList labels, bool noneOfThem = false) {
    labels.removeAll(QString());
    labels.removeDuplicates();
    labels.sort();
    decision.origin = origin;
    decision.labels = labels;
    decision.noneOfThem = noneOfThem;
}

/// A new name is tidied; one that a class already has, spaces and all, is taken as it is.
QString className(const QString& typed, const Dataset& dataset) {
    if (dataset.classNames().contains(typed)) {
        return typed;
    }
    const QString name =
        QString(typed).remove(QChar::Null).simplified().normalized(QString::NormalizationForm_C);
    if (name.isEmpty()) {
        throw Error(tr("A class needs a name."), tr("Type one."));
    }
    return name;
}

/// A class that the user has touched stays listed when its last image leaves.
ClassStyle& keep(Curation& curation, const Dataset& dataset, const QString& name) {
    if (!curation.classes.styles.contains(name) || !dataset.classNames().contains(name)) {
        QStringList names = dataset.classNames();
        names.removeAll(name);
        curation.classes.styles.remove(name);
        curation.classes.styles[name] = styledClasses(names << name, curation.classes).last().style;
    }
    curation.classes.styles[name].kept = true;
    return curation.classes.styles[name];
}

/// `to` is empty to delete the class.
void replaceClass(Curation& curation, const QString& from, const QString& to) {
    for (Decision& decision : curation.decisions) {
        if (decision.labels.contains(from)) {
            QStringList labels = decision.labels;
            labels[labels.indexOf(from)] = to;
            setLabels(decision, decision.origin, labels);
        }
        for (QList<NamedBox>* boxes : {&decision.objects.boxes, &decision.masks.boxes}) {
            if (std::ranges::contains(std::as_const(*boxes), from, &NamedBox::name)) {
                for (NamedBox& box : *boxes) {
                    box.name = box.name == from ? to : box.name;
                }
                boxes->removeIf([](const NamedBox& box) { return box.name.isEmpty(); });
            }
        }
    }
    auto& aliases = curation.classes.aliases;
    aliases[from] = aliases.value(from, from);
    std::ranges::replace(aliases, from, to);
    aliases.removeIf([](const auto& alias) { return alias.key() == alias.value(); });
    curation.classes.styles.remove(from);
}

/// Where a label file labels most images and knows none of the rule's classes, those were mere folder names,
/// such as "images", and must not stay on the images that have no row.
void dropForeignRuleClasses(Curation& curation, const Dataset& dataset, const LabelFile& file) {
    QSet<int> byRule;
    for (const Item& item : dataset.items) {
        if (item.origin == Origin::Rule) {
            byRule.unite({item.labels.begin(), item.labels.end()});
        }
    }
    const QStringList names = dataset.namesOf(byRule.values());
    if (2 * file.labelledCount() > dataset.items.size() && !sharesClasses(file, names)) {
        for (const QString& name : names) {
            curation.classes.aliases[name] = curation.classes.aliases.value(name);
        }
    }
}

void refuseIfTaken(const QString& name, const Dataset& dataset, const QString& remedy) {
    if (dataset.classNames().contains(name)) {
        throw Error(fill(tr("There is already a class \"%1\"."), name), remedy, Error::Kind::InUse);
    }
}

} // namespace

Edit label(const Ids& ids, const QString& name) {
    return {.title = fill(ids.size() == 1 ? tr("label %1 image \"%2\"") : tr("label %1 images \"%2\""),
                          ids.size(), name),
            .change = [=](Curation& curation, const Dataset& dataset) {
                if (dataset.hasPlaces()) {
                    throw Error(tr("Here the objects have classes, and not whole images."),
                                tr("Open an image and draw on it, or change the task."),
                                Error::Kind::Mismatch);
                }
                const QStringList added{className(name, dataset)};
                keep(curation, dataset, added.first());
                changeEach(curation, dataset, ids, [&](Decision& decision, const Item& item) {
                    setLabels(decision, Origin::Hand,
                              dataset.multiLabel ? dataset.namesOf(item.labels) + added : added);
                    decision.presence = Presence::Included;
                });
            }};
}

Edit toggleLabel(const Ids& ids, const QString& name) {
    const Edit adding = label(ids, name);
    return {.title = adding.title, .change = [=](Curation& curation, const Dataset& dataset) {
                const auto hasIt = [&](int id) {
                    const Item* item = dataset.find(id);
                    return item != nullptr && dataset.namesOf(item->labels).contains(name);
                };
                if (!dataset.multiLabel || !std::ranges::all_of(ids, hasIt)) {
                    adding.change(curation, dataset);
                    return;
                }
                changeEach(curation, dataset, ids, [&](Decision& decision, const Item& item) {
                    QStringList labels = dataset.namesOf(item.labels);
                    labels.removeAll(name);
                    setLabels(decision, Origin::Hand, labels);
                });
            }};
}

Edit acceptSuggestions(const QHash<int, QStringList>& labels) {
    return forEach(tr("accept the suggestions for %1"), labels.keys(),
                   [labels](Decision& decision, const Item& item) {
                       setLabels(decision, Origin::Suggestion, labels[item.id]);
                   });
}

Edit clearLabels(const Ids& ids) {
    return forEachOfEitherKind(
        tr("remove the labels of %1"), ids,
        [](Decision& decision, const Item& /*item*/) { setLabels(decision, Origin::Hand, {}); });
}

Edit markNoneOfThem(const Ids& ids) {
    return forEachOfEitherKind(
        tr("mark %1 as none of the classes"), ids,
        [](Decision& decision, const Item& /*item*/) { setLabels(decision, Origin::Hand, {}, true); },
        [](const Item& item, const Dataset& dataset) {
            const Mask all = dataset.hasMasks() ? maskOf(QRect({}, item.size)) : Mask();
            return Objects{.origin = Origin::Hand,
                           .boxes = painted({}, all, backgroundClass, dataset.annotated)};
        });
}

Edit returnToRule(const Ids& ids) {
    return forEachOfEitherKind(tr("label %1 by the rule"), ids, [](Decision& decision, const Item& /*item*/) {
        setLabels(decision, Origin::Rule, {});
    });
}

Edit importLabels(const LabelFile& file) {
    const Edit rows =
        forEach(tr("import labels for %1"), file.entries.keys(),
                [entries = file.entries](Decision& decision, const Item& item) {
                    const LabelEntry entry = entries[item.id];
                    if (entry.hasLabels() && (decision.origin != Origin::Hand || !item.isLabelled())) {
                        setLabels(decision, Origin::LabelFile, entry.labels, entry.noneOfThem);
                    }
                    decision.split = entry.split ? entry.split : decision.split;
                    decision.group = entry.group.isEmpty() ? decision.group : entry.group;
                });
    return {.title = rows.title, .change = [rows, file](Curation& curation, const Dataset& dataset) {
                rows.change(curation, dataset);
                dropForeignRuleClasses(curation, wholeFilesOf(dataset), file);
            }};
}

Edit setBoxes(int id, const Objects& objects, const QString& title) {
    return {.title = title, .change = [=](Curation& curation, const Dataset& dataset) {
                Objects tidy = objects;
                QHash<QString, QString> names;
                for (NamedBox& box : tidy.boxes) {
                    if (!names.contains(box.name)) {
                        keep(curation, dataset, names[box.name] = className(box.name, dataset));
                    }
                    box.name = names[box.name];
                }
                changeEach(curation, dataset, {id}, [&](Decision& decision, const Item& /*item*/) {
                    decision.setPlaces(dataset.annotated, tidy);
                });
            }};
}

Edit exclude(const Ids& ids) {
    return forEach(tr("exclude %1"), ids,
                   [](Decision& decision, const Item& /*item*/) { decision.presence = Presence::Excluded; });
}

Edit include(const Ids& ids) {
    return forEach(tr("include %1"), ids,
                   [](Decision& decision, const Item& /*item*/) { decision.presence = Presence::Included; });
}

Edit moveTo(const Ids& ids, Split split) {
    return forEach(tr("move %1 to") + u' ' + titleOf(splitChoices, split), ids,
                   [split](Decision& decision, const Item& /*item*/) { decision.split = split; });
}

Edit dismiss(const Ids& ids, int findingBit) {
    return forEach(tr("leave %1 unchanged"), ids, [findingBit](Decision& decision, const Item& /*item*/) {
        decision.dismissed |= findingBit;
    });
}

Edit createClass(const QString& name) {
    return {.title = fill(tr("create the class \"%1\""), name),
            .change = [=](Curation& curation, const Dataset& dataset) {
                refuseIfTaken(className(name, dataset), dataset, tr("Choose another name."));
                keep(curation, dataset, className(name, dataset));
            }};
}

Edit renameClass(const QString& from, const QString& to) {
    return {.title = fill(tr("rename \"%1\" to \"%2\""), from, to),
            .change = [=](Curation& curation, const Dataset& dataset) {
                if (const QString name = className(to, dataset); name != from) {
                    refuseIfTaken(name, dataset, tr("Choose another name, or merge the two."));
                    const ClassStyle style = keep(curation, dataset, from);
                    replaceClass(curation, from, name);
                    curation.classes.styles[name] = style;
                }
            }};
}

Edit mergeClass(const QString& from, const QString& into) {
    return {.title = fill(tr("merge \"%1\" into \"%2\""), from, into),
            .change = [=](Curation& curation, const Dataset& dataset) {
                if (from != into) {
                    keep(curation, dataset, into);
                    replaceClass(curation, from, into);
                }
            }};
}

Edit deleteClass(const QString& name) {
    return {
        .title = fill(tr("delete the class \"%1\""), name),
        .change = [=](Curation& curation, const Dataset& /*dataset*/) { replaceClass(curation, name, {}); }};
}

Edit recolourClass(const QString& name, quint32 colour) {
    return {.title = fill(tr("recolour \"%1\""), name),
            .change = [=](Curation& curation, const Dataset& dataset) {
                keep(curation, dataset, name).colour = colour & 0xffffff;
            }};
}

Edit rekeyClass(const QString& name, const QString& key) {
    return {.title = fill(tr("change the key of \"%1\""), name),
            .change = [=](Curation& curation, const Dataset& dataset) {
                if (key.size() > 1 || !classKeys.contains(key.toLower())) {
                    throw Error(fill(tr("\"%1\" cannot be a class's key."), key),
                                tr("Choose one digit, or one letter from a to z."));
                }
                const QString freed = std::exchange(keep(curation, dataset, name).key, key.toLower());
                for (const ClassInfo& other : dataset.classes) {
                    if (!key.isEmpty() && other.name != name && other.style.key == key.toLower()) {
                        keep(curation, dataset, other.name).key = freed;
                    }
                }
            }};
}

} // namespace pupil::edits
