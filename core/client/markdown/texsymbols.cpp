#include "texsymbols.h"

#include <QHash>

namespace graft::markdown {
namespace {

// Each word is a name, with "=" and its text if that differs.
constexpr std::pair<TexSymbol::Role, const char *> texTables[] = {
    {TexSymbol::Plain,
     "alpha=α beta=β gamma=γ delta=δ epsilon=ϵ varepsilon=ε zeta=ζ eta=η theta=θ vartheta=ϑ iota=ι kappa=κ "
     "lambda=λ mu=μ nu=ν xi=ξ pi=π rho=ρ sigma=σ tau=τ upsilon=υ phi=ϕ varphi=φ chi=χ psi=ψ omega=ω Gamma=Γ "
     "Delta=Δ Theta=Θ Lambda=Λ Xi=Ξ Pi=Π Sigma=Σ Phi=Φ Psi=Ψ Omega=Ω infty=∞ partial=∂ nabla=∇ forall=∀ "
     "exists=∃ neg=¬ lnot=¬ emptyset=∅ varnothing=∅ ell=ℓ hbar=ℏ aleph=ℵ angle=∠ triangle=△ prime=′ "
     "dagger=† top=⊤ bot=⊥ circ=∘ degree=° dots=… ldots=… cdots=⋯ vdots=⋮ ddots=⋱ langle=⟨ rangle=⟩ lfloor=⌊ "
     "rfloor=⌋ lceil=⌈ rceil=⌉ vert=| lvert=| rvert=| Vert=‖ lVert=‖ rVert=‖ |=‖ { } lbrace={ rbrace=} % $ & "
     "# _ != ,=\u2009 :=\u2009 ;=\u2009 quad=\u2003 qquad=\u2003\u2003 left= right= big= Big= bigg= Bigg= "
     "bigl= bigr= Bigl= Bigr= displaystyle= textstyle= limits= nolimits= nonumber="},
    {TexSymbol::Operator,
     "times=× cdot=· div=÷ pm=± mp=∓ ast=∗ star=⋆ oplus=⊕ otimes=⊗ odot=⊙ cup=∪ cap=∩ setminus=∖ land=∧ "
     "wedge=∧ lor=∨ vee=∨ le=≤ leq=≤ leqslant=≤ ge=≥ geq=≥ geqslant=≥ lt=< gt=> ne=≠ neq=≠ ll=≪ gg=≫ "
     "approx=≈ sim=∼ simeq=≃ cong=≅ equiv=≡ propto=∝ in=∈ notin=∉ ni=∋ subset=⊂ subseteq=⊆ supset=⊃ "
     "supseteq=⊇ perp=⊥ parallel=∥ mid=| to=→ rightarrow=→ leftarrow=← gets=← leftrightarrow=↔ "
     "longrightarrow=⟶ Rightarrow=⇒ Leftarrow=⇐ Leftrightarrow=⇔ implies=⟹ iff=⟺ mapsto=↦ vdash=⊢ models=⊨ "
     "therefore=∴ because=∵ mod bmod=mod"},
    {TexSymbol::Function,
     "sum=∑ prod=∏ int=∫ iint=∬ oint=∮ bigcup=⋃ bigcap=⋂ sin cos tan cot sec csc arcsin arccos arctan sinh "
     "cosh tanh log ln lg exp lim limsup liminf min max sup inf arg det dim ker deg gcd Pr"},
    {TexSymbol::Accent, "hat=\u0302 widehat=\u0302 tilde=\u0303 widetilde=\u0303 bar=\u0304 overline=\u0305 "
                        "dot=\u0307 ddot=\u0308 vec=\u20d7"}};

} // namespace

std::optional<TexSymbol> texSymbol(const QString &name)
{
    static const QHash<QString, TexSymbol> symbols = [] {
        QHash<QString, TexSymbol> all{{" ", {" "}}};
        for (const auto &[role, words] : texTables) {
            for (const QString &word : QString(words).split(' '))
                all.insert(word.section('=', 0, 0), {word.section('=', -1), role});
        }
        return all;
    }();
    return symbols.contains(name) ? std::optional(symbols[name]) : std::nullopt;
}

std::optional<QString> asScript(const QString &text, bool isRaised)
{
    const QStringView plain =
        isRaised ? u"0123456789+−=()abcdefghijklmnoprstuvwxyzT⊤′∘*†" : u"0123456789+−=()aehijklmnoprstuvx,";
    const QStringView small =
        isRaised ? u"⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀᵀ′°*†" : u"₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ,";
    QString script;
    for (const QChar character : QString(text).remove(' ')) {
        if (!plain.contains(character))
            return {};
        script += small[plain.indexOf(character)];
    }
    return script;
}

QString doubleStruck(const QString &text)
{
    constexpr char32_t firstCapital = 0x1d538;
    // These were in Unicode before the rest of the alphabet.
    const QStringView early = u"CHNPQRZ", earlyStruck = u"ℂℍℕℙℚℝℤ";
    QString struck;
    for (const QChar character : text) {
        if (early.contains(character))
            struck += earlyStruck[early.indexOf(character)];
        else if (character >= 'A' && character <= 'Z')
            struck += QStringView(QChar::fromUcs4(firstCapital + character.unicode() - 'A'));
        else
            struck += character;
    }
    return struck;
}

} // namespace graft::markdown
