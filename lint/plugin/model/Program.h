// What the functions of one program share, and which account of a callee is believed.
#pragma once

#include "model/Holders.h"
#include "model/Summary.h"

#include "llvm/ADT/DenseSet.h"

namespace cubby
{

struct Callee {
    std::string name;
    Models models;              // never empty
    Summary *summary = nullptr; // of its body, unless a model that is no guess stands for that
    bool isGuess = false;       // the models come from its name and signature

    Effect effect() const
    {
        return models[0].effect;
    }
    // Whether a call means what the body does, and not what the models say.
    bool followsBody() const;
};

// Whether what the analysis takes this call to do is a guess from the function's name.
bool isGuessed(Site call);

// A function that was not analysed in full, and why.
struct Limit {
    const Function *function;
    std::string message;
};

using Sites = llvm::DenseSet<Site>;

class Program
{
public:
    explicit Program(const ModelTable &known) : table(known)
    {
    }

    Summary &summaryOf(const Function &function);
    const Callee &callee(const Symbol &function);

    // To stat a name instead of making it is to accept a symlink to any directory of that owner.
    bool isSound(Value guard) const
    {
        return !probes.count(guard->site);
    }

    ValueFactory values;
    Holders holders{values};
    std::vector<Summary *> order; // callees before their callers
    std::vector<Limit> limits;

    Sites displayed, examined, compared; // calls of resolvers, by what is done with their results
    Sites probes;                        // the checks that decide whether a directory is made

private:
    const ModelTable &table;
    std::deque<Summary> summaries;
    llvm::DenseMap<const Function *, Summary *> byFunction;
    std::deque<Callee> callees;
};

} // namespace cubby
