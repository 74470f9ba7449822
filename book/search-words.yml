# Readers' words for what the book says. Only search reads them, and a model wrote them.

# The words that make a question, and say nothing of its subject.
asking: >
  about actually an can cannot could deal did do does doesn don explain from get go goes handle
  happen happens has have how i isn just me make makes mean meaning means my need really s
  should so t tell use used using versus vs we what when where which who why work works would
  you 什 么 是 的 怎 如 何

# Other ways to write a sign or a word, in lower case. Where two start alike, the longer wins.
spellings:
  ≤: [<=, \leq, \le, at most, no more than, less than or equal]
  ≥: [">=", \geq, \ge, at least, no less than, greater than or equal]
  ≠: ["!=", \neq, \ne, not equal]
  <: [\lt, less than, smaller than]
  ">": [\gt, greater than, larger than, more than, exceed, exceeds]
  "=": [equal, equals]
  ∞: [\infty, inf, infinite, infinity]
  "0": [zero]
  "1": [one]
  "2": [two]
  cv: [cross-validation, cross validation, cross-validate, cross validate]
  dataset: [data set, data sets]
  half: [1/2, one half]
  multiclass: [multi-class, multi class]
  nonlinear: [non-linear, non linear]
  nonnegative: [non-negative, non negative]
  semidefinite: [semi-definite, semi definite]
  sklearn: [scikit-learn, scikit learn, scikit]
  tradeoff: [trade-off, trade off]
  # Every question here is about SVMs, so these say no more than "the" does.
  the: [in svm, in svms, in an svm, in a svm, in the svm, for svm, for svms, for an svm, of svm,
        of an svm, with svm, with an svm, in a support vector machine, in support vector machines]

# The words of a line count as one word, in the book and in a query, whatever their endings.
synonyms:
  - lambda alpha multiplier
  - xi slack
  - b intercept bias offset
  - penalty penalise
  - band margin street
  - boundary hyperplane
  - active tight binding
  - min minimum minimise
  - max maximum maximise
  - solution optimum answer
  - find compute calculate obtain
  - choose pick select tune
  - scale normalise standardise
  - rarer imbalanced imbalance unbalanced
  - blank missing nan null
  - move update
  - pickle save export
  - width wide wider
  - narrow narrower thin
  - large larger big bigger huge
  - small smaller tiny
  - increase raise rise grow
  - decrease fall
  - remove delete drop discard
  - vanish disappear
  - fast faster quicker speed
  - slow slower forever
  - program programme
  - geometry geometric geometrically
  - anomaly novelty
  - category categorical
  - plot draw visualise
  - prove proof
  - derivative differentiate
  - formula equation
  - point sample observation instance
  - mistake error
  - math maths mathematics
  - library package

# A query in Chinese is asked in English too. Where two words start alike, the longer is first.
english:
  支持向量机: SVM
  支持向量: support vector
  支撑向量: support vector
  核技巧: kernel trick
  高斯: RBF
  核: kernel
  软间隔: soft-margin SVM
  硬间隔: hard margin
  间隔: margin
  互补松弛: complementary slackness
  松弛变量: slack variable
  惩罚: penalty
  损失: loss
  拉格朗日: Lagrange
  乘子: multiplier
  对偶: dual
  原问题: primal
  超平面: hyperplane
  线性可分: linearly separable
  正则化: regularisation
  过拟合: overfitting
  回归: regression

# By page and anchor, the questions that a section answers and the terms that it explains.
# Each ends with a question mark or a semicolon.
questions:
  index:
    the-soft-margin-svm-derived: >
      What is this book about? Who is the intended audience?
      Are the formulas derived by computer algebra? introduction; overview; preface; home page;
    how-to-read-it: >
      Where should a beginner start? In what order should I read the chapters? Which can I skip?
      What are the prerequisites? What maths background do I need to know first?
      Do I need to know Python or programming? How do I hide or show the code cells?
      table of contents; how the book is organised; getting started;
    how-to-re-run-it: >
      How do I run the notebooks myself, locally on my computer? How do I open a chapter in Jupyter?
      Can I download a notebook? Can I run the code in Colab? How do I reproduce the results?

  01-troublesome-data:
    two-troublesome-data-sets: >
      Why does the hard margin fail? What is wrong with the hard-margin SVM on real, noisy data?
      Why is a hard margin not enough? When does a hard margin break down or not work?
      Why not just use a hard margin? motivation; limitations and drawbacks of the hard margin;
      problems with the hard margin;
    the-widest-band: >
      What is an SVM? What is a support vector machine? SVMs in simple terms; What is the margin?
      What is a hard-margin SVM? What is the decision boundary? What is a separating hyperplane?
      What is a maximum-margin classifier? What does the widest street between the classes mean?
      How wide is the margin? What are w and b? Why are the labels +1 and -1?
      How does a linear classifier decide the class from the sign of the score?
      How does an SVM work? How does an SVM classify a point?
      What does the constraint y f(x) ≥ 1 mean? Why multiply by the label?
      functional versus geometric margin; the basic idea and intuition;
      hard-margin optimisation problem; hard-margin primal, objective and constraints;
      linear classifier; margin width;
    one-outlier-squeezes-the-band: >
      Is the hard margin sensitive to outliers? How can a single point shrink the margin?
      Why does one noisy point move the line so much? Why is a narrow, thin margin bad?
      What does linearly separable mean? What is overfitting? What is generalisation?
      Is it better to classify every training point correctly? How do outliers affect an SVM?
      effect of noise on the hard margin; linear separability;
    two-stray-points-leave-no-band: >
      What if the data are not linearly separable? What happens when the classes overlap?
      What if no straight line can split the classes perfectly?
      Why is the hard margin infeasible, with no solution?
      How do I prove that no line separates them? How can I tell whether my data are separable?
      What is a convex combination? non-separable data; inseparable;
    why-not-cross-points-out: >
      Why not just remove the outliers? Can I delete, drop or throw away the bad points by hand?

  02-soft-margin:
    the-soft-margin: >
      What is a soft-margin SVM? What is a soft margin?
      What is the difference between hard and soft margin?
      How does an SVM allow some mistakes? How does it tolerate errors and noise?
    slack: >
      What is a slack variable? Why do we need slack variables? What is ξ? What does ξ measure?
      How are the constraints relaxed? How may a point violate the margin?
      What does slack greater than 1 mean? What does slack between 0 and 1 mean?
      What is the slack of a point on the wrong side? Why can slack not be negative?
      How do I calculate the slack of a point? When is the slack zero?
      How do I interpret a slack value?
      Can a point be inside the margin and still correctly classified? margin violation;
    is-a-distance: >
      Is slack the distance to the margin? What are the units of slack?
    the-primal-problem: >
      What is the soft-margin objective function? What is the primal problem?
      What optimisation problem does the SVM solve? What does it minimise? What is C?
      What is the penalty parameter? Why add the sum of the slacks to the objective?
      What is a quadratic programme (QP)? Is the soft margin always feasible?
      What is a hyperparameter? Why is the SVM a quadratic programme?
      What are the constraints of the soft margin? What are the two terms of the objective?
      Why is the slack penalised? Does the soft margin always have a solution? primal formulation;
      cost function; soft-margin optimisation problem;
    the-hinge-loss: >
      What is the hinge loss? How is slack related to the hinge loss?
      Why not minimise the number of misclassified points? Why not count the mistakes?
      Is the problem convex? Can training get stuck in a local minimum? Why is it called a hinge?
      Is the total slack an upper bound on the training errors? max(0, 1 - y f(x)); global optimum;
      convexity;
    what-c-does: >
      What does C do? What does the parameter C control? What is the role and effect of C?
      What happens if I increase or decrease C? Does a bigger C make the margin wider or narrower?
      How does C affect the margin width? Does a large C overfit?
      Does a small C mean more regularisation? What does the cost parameter mean?
      How does C change the decision boundary? large C versus small C; high or low C;
      trade-off between a wide margin and training errors; intuition for C;
    can-w-still-be-0: >
      Can the weight vector be zero?
      Can the SVM give a trivial, degenerate solution with no boundary?
      Why are all the weights zero? Why does w come out as 0?
    the-outlier-is-not-ignored: >
      Does the soft margin ignore outliers? Is the soft margin robust to outliers?
      How much influence can one point have? Does an outlier still affect the boundary?
      What is the pull of a point?
    exercise-2-2: >
      How must C change if I rescale or multiply the features?
      Does C depend on the units of the data?

  03-dual:
    from-lagrangian-to-dual: >
      How do I derive the dual? What is the dual problem? How do I get from the primal to the dual?
      Where does the dual come from? How do I convert the primal into the dual?
      derivation of the soft-margin dual, step by step; Wolfe dual; dual formulation;
      dual form of the SVM; Lagrangian duality;
    the-lagrangian: >
      What is the Lagrangian? How do I set up, build or write down the Lagrangian?
      What is a Lagrange multiplier? What is λ? What are the alphas? What are dual variables?
      Why must the multipliers be non-negative? Why are there two sets of multipliers?
      What is the second multiplier u for? How do the constraints move into the objective?
      What do the Lagrange multipliers mean? Why is λ ≥ 0? Why use Lagrange multipliers?
      Lagrangian function of the soft margin;
    which-sign-does-the-lagrangian-take: >
      Is it plus or minus in the Lagrangian? Do I add or subtract the constraint terms?
      sign convention;
    swapping-min-and-max: >
      Why is the primal a min-max problem? What does feasible mean?
      What is the difference between the primal and the dual?
      How are the primal and the dual related? minimax; primal versus dual;
    why-may-min-and-max-swap: >
      Why can we exchange, switch or interchange the order of min and max? What is weak duality?
      What is strong duality? What is the duality gap? Why is the gap zero?
      What is Slater's condition? What is a saddle point?
      Why do the primal and the dual have the same optimal value? Why is the dual a lower bound?
      When does strong duality hold? Why is the dual maximised when the primal is minimised?
      constraint qualification; weak versus strong duality; max-min inequality;
    the-inner-minimum: >
      How do I take the derivative of the Lagrangian with respect to w, b and ξ?
      Why set the partial derivatives, or the gradient, to zero? What is stationarity?
      Why is w a weighted sum, a linear combination, of the training points?
      How do I get w from the multipliers? How are the weights recovered from the dual solution?
      Why must the sum of λ times y be zero? Where does the equality constraint come from?
      How do I compute w from λ? How do I find the weight vector? Why is C - λ - u = 0?
      What does the derivative in b give? How do I minimise the Lagrangian? formula for w;
      sum of λ_i y_i = 0; w = sum of λ_i y_i x_i;
    where-did-b-and-go: >
      Why do b and the slack variables disappear from the dual?
      Why do they vanish, cancel or drop out? Why does the dual have no slack and no bias?
      How do I plug w back into the Lagrangian? What is the dual objective function?
      Where does the double sum come from? How do I substitute back and simplify?
      Where does the minus one half in the dual come from? formula of the dual objective;
      dual function;
    why-c: >
      Why is λ at most C? Why are the multipliers bounded above by C? Why is λ between 0 and C?
      What is the box constraint? Where does the upper bound come from? How is u eliminated?
      What is the final form of the dual?
      How does the soft-margin dual differ from the hard-margin dual?
      What are the constraints of the dual? Why does C appear in the dual only as a bound?
      Where did u go? Why is the dual written as a minimum? Why can λ not exceed C?
      What is the dual of the soft-margin SVM?
    solving-it: >
      How do I check that a solution is optimal? What is a certificate of optimality?
      What does the value of a multiplier mean? Do the primal and dual values match? shadow price;
    why-use-the-dual-at-all: >
      Why bother with the dual? Why solve the dual instead of the primal?
      What is the point of the dual? Is the dual easier, smaller or faster than the primal?
      What if there are more features than samples? What is the Gram matrix?
      advantages and benefits of the dual;
    on-real-data: >
      Does the dual's answer agree with scikit-learn on real data? What is the relative gap?
      Wisconsin breast-cancer example;
    exercise-3-3: >
      What is the dual without a bias term? What if the boundary must pass through the origin?
      SVM with no intercept;

  04-support-vectors:
    support-vectors: >
      What is a support vector? Which points are the support vectors? Why are they called that?
      Why do only the support vectors matter? Which training points determine the boundary?
      Why are most multipliers zero? Why is the solution sparse?
      Why do points far from the boundary have no effect? How do I identify the support vectors?
      definition of a support vector;
    complementary-slackness: >
      What is complementary slackness? What is an active constraint?
      Why is the product of a multiplier and its constraint zero? complementarity;
    the-kkt-conditions: >
      What are the KKT conditions? Are they necessary and sufficient?
      How do I check or verify the KKT conditions? Why do the KKT conditions matter?
      Karush-Kuhn-Tucker; optimality conditions; primal and dual feasibility;
    the-six-cases: >
      What does λ = 0 mean? What does λ = C mean? What does 0 < λ < C tell me about a point?
      What are the types or kinds of support vector?
      How can I tell from its multiplier where a point lies? Which points are misclassified?
      Which points are inside the margin, on it, or outside it? What is a capped or a safe point?
      What are the six cases? When is λ equal to C? When is λ zero?
      What if λ is strictly between 0 and C? How are λ and the slack related?
      How do I interpret the values of the multipliers? free versus bounded support vectors;
      unbounded; three cases of λ;
    are-all-support-vectors-on-the-margin: >
      Do support vectors always lie on the margin? Is a misclassified point a support vector?
      Can a support vector be inside the margin, or on the wrong side?
    reading-the-cases-backwards: >
      What is the multiplier of a point, given its position?
      What is λ for a point far from the boundary?
    must-a-point-on-the-margin-have-0-c: >
      Can a point exactly on the margin have a zero multiplier, or λ = C? Does the converse hold?
      Is every point on the margin a support vector?
    the-staircase: >
      What is the staircase? How do I read the staircase plot of multiplier against margin?
    finding-b: >
      How do I compute the bias b? How do I get the intercept from the dual solution?
      How is the offset recovered after solving the dual? How do I find b?
      Which support vector should I use to get b? How do I solve for the intercept?
      formula for the bias term; threshold;
    what-is-b-when-no-is-free: >
      What is the intercept if there is no free support vector?
      What if all the multipliers are 0 or C? Should I average b over all the support vectors?
      Why is b an interval or range?
    is-the-solution-unique: >
      Is the optimum unique? Can an SVM have more than one solution?
      Are w, b and the multipliers unique?
      Why do two solvers give different alphas or support vectors?
      What happens with duplicate points? multiple optimal solutions; uniqueness;
    the-leave-one-out-bound: >
      What is the leave-one-out error? Does the number of support vectors bound the error?
      What happens if I remove or delete a point that is not a support vector, and retrain? LOO;
      LOOCV;
    exercise-4-2: >
      Does λ = C mean that the point is misclassified?

  by-hand:
    one-example-by-hand: >
      Is there a worked example with numbers? How do I solve an SVM by hand, with pen and paper?
      How do I calculate it manually? How do I find the multipliers for a small data set on paper?
      How do I solve a tiny SVM with a pencil? small numerical example, step by step; toy example;
      exam question; hand calculation; walk through a concrete example;
    the-hard-margin-s-dual: >
      How do I derive the dual of the hard margin? the hard and soft duals side by side;
    put-in-the-four-points: >
      How do I write out the dual for four concrete points?
    the-method-guess-solve-check: >
      How do I find the multipliers by hand? How do I guess which points are the support vectors?
      What if my guess is wrong, or a multiplier comes out negative?
      What do I do with a negative multiplier? recipe for an exam;
    the-hard-margin: >
      worked hard-margin example;
    the-soft-margin-at-c-3: >
      What do I do by hand when a multiplier comes out above C? worked soft-margin example;
    two-things-that-did-not-happen-here: >
      What if the equations of my guess have no solution? singular system;
    the-same-steps-as-a-program: >
      What is the active-set method? How does the small solver work?
      source code of the small NumPy solver; a short, simple solver in one file;

  one-page:
    the-derivation-on-one-page: >
      Is there a cheat sheet? summary of the whole derivation; all the key formulas in one place;
      quick revision before an exam; review; recap; printable formula sheet; the short version; tl;
      dr; list of the main equations at a glance;

  chinese:
    id1: >
      Is there a Chinese version? Can I read it in Chinese or Mandarin? translation; 中文版; 中文推导;
    id2: >
      原始问题; 软间隔的目标函数; 松弛变量; 惩罚参数;
    id3: >
      如何构造拉格朗日函数;
    id4: >
      求偏导数;
    id5: >
      对偶问题的推导;
    id6: >
      KKT 条件;
    id7: >
      哪些点是支持向量;
    b: >
      如何求截距; 偏置;

  05-every-c:
    every-c-at-once: >
      What is the regularisation path? How does the solution change as C varies?
      Can I solve for all values of C at once, without retraining?
      How do the multipliers depend on C? How do the sliders work?
      How do the multipliers change with C? solution path; sweep over the whole range of C;
      λ as a function of C; entire path;
    why-the-path-is-straight: >
      Why is the path piecewise linear? Why are the multipliers linear in C?
    where-it-bends: >
      What is a breakpoint? At which values of C does the set of support vectors change?
      When does a point enter or leave? How is the path computed? How do I find the next breakpoint?
      kinks, knots and events of the path; path-following algorithm; homotopy;
    the-band-never-widens: >
      Is the margin width monotonic in C? Does the margin always shrink as C grows?
      Does the norm of w grow with C? proof that increasing C never widens the margin;
    large-c-separable-data: >
      What happens when C goes to infinity? What if C is very large, or huge?
      When does the soft margin become the hard margin?
      How big must C be to recover the hard margin?
      Is the hard margin a special case of the soft margin? Is a finite C enough?
    large-c-any-data: >
      Why does the solution stop changing beyond some C?
      the limit of infinite C on non-separable data;
    small-c-classes-of-equal-size: >
      What happens when C goes to zero? What if C is very small, or tiny?
      Why is every point a support vector at a small C? the limit as C approaches 0;
      difference of the class means; centroids;
    exercise-5-1: >
      Does the total slack decrease as C increases?
    exercise-5-2: >
      How does the number of support vectors change with C?
      Does a larger C give fewer support vectors?

  06-solving:
    solving-the-dual: >
      How is an SVM actually trained? Which algorithm solves the dual? How does the solver work?
      How is the quadratic programme solved numerically, in practice?
      How do I solve the dual on a computer? How are the multipliers found for a large problem?
      training algorithm; optimiser; QP solver;
    climbing-in-pairs: >
      What is SMO? How does SMO work? sequential minimal optimisation; Platt's algorithm;
    why-does-smo-move-two-multipliers: >
      Why does SMO update a pair of multipliers? Why two at a time?
      Why not change just one variable?
    the-step: >
      What is SMO's update rule? How is the step size derived? Why is the new multiplier clipped?
      What if the curvature is zero? How far does one SMO step move? clipping to the bounds L and H;
      slope and curvature; SMO update formula; analytic solution for two multipliers;
    a-solver-of-your-own: >
      How do I implement an SVM from scratch? How do I write or code my own SMO solver in Python?
      How does SMO choose which pair to update? When does the solver stop? Does SMO always converge?
      How is the duality gap used to stop? How does SMO compute b? working set selection; heuristic;
      maximal violating pair; stopping criterion; termination; convergence; SMO pseudocode;
      implementation of SMO; convergence tolerance;
    when-smo-is-slow: >
      Why is training slow? Why does SMO take so long, or so many iterations, with a large C?
      Why does my fit take forever, hang or never finish on unscaled data?
      How can I speed up training? What is the time complexity?
      Why does a large C take longer to train? Does scaling the features make the solver faster?
      Why is the solver not converging? How many steps does SMO need? slow convergence;
      ill-conditioned; training time;
    the-harder-part-a-newton-method: >
      How does the Newton method work? Is there a faster alternative to SMO? semismooth Newton;
      augmented Lagrangian; proximal point method; second-order method; Jacobian; Hessian;
    finishing-and-knowing-when-to-stop: >
      Which method does the library use? How does it choose its algorithm?
      How do I know that the solver has converged? How is the answer polished?
      dual coordinate descent; decomposition;

  07-kernels:
    kernels: >
      What is a kernel? How do I get a nonlinear decision boundary?
      What if a straight line is not enough? Why use kernels?
      Can an SVM separate classes that no line can? non-linear SVM; curved boundary;
      data in circles or rings; kernel SVM; kernel methods;
    only-inner-products: >
      What is the kernel trick? What is a feature map? Why do only dot products matter?
      How do kernels avoid computing the features?
      How do I predict or classify a new point with a kernel, without w?
      Why does the dual allow kernels? How do I kernelise the dual? What is φ?
      How do I get b with a kernel? Can I get w with a kernel?
      mapping to a higher-dimensional feature space; kernel decision function; implicit features;
    a-polynomial-kernel: >
      What is the polynomial kernel? quadratic kernel; degree; example of an explicit feature map;
    the-rbf-kernel: >
      What is the RBF kernel? Why is its feature space infinite-dimensional?
      How can there be infinitely many features? Gaussian kernel; radial basis function;
    c-and: >
      What does γ do? How do I choose γ? What if γ is too large or too small?
      How do C and γ interact? Why does my RBF model overfit? Why is the boundary wiggly, or smooth?
      bandwidth; kernel width; effect of γ; the γ parameter of the RBF kernel; high or low γ;
    the-representer-theorem: >
      What is the representer theorem? Why does w lie in the span of the data?
      Can other losses use a kernel? RKHS;
    what-may-be-a-kernel: >
      What makes a valid kernel? Can any similarity function be a kernel?
      Why must the kernel matrix be positive semidefinite?
      How do I check whether a function is a kernel? Is the sigmoid or tanh kernel valid?
      What conditions must a kernel satisfy? How do I prove that a function is a kernel?
      Mercer's theorem or condition; positive definite; PSD; negative eigenvalues;
      indefinite kernel; conditionally positive definite;
    exercise-7-1: >
      How many features, or dimensions, has a polynomial kernel?
    exercise-7-2: >
      Can an SVM solve XOR? XOR problem; chessboard or checkerboard pattern;
    exercise-7-3: >
      What happens as γ goes to infinity? Why does it memorise the training data?

  08-other-primals:
    change-the-primal: >
      What other kinds of SVM are there? What if I use a different loss function?
      How does the dual change when the loss or the penalty changes? variants and extensions;
    from-a-loss-to-a-constraint: >
      How do I turn a max or a loss into constraints? epigraph trick;
    five-classifiers: >
      What is the squared hinge loss? What if the slack is squared?
      What is the dual with squared slacks? What if the bias is regularised or penalised?
      What is the dual with a different C for each point?
      Why has the squared hinge no upper bound on λ?
      How do sample weights or class weights change the dual?
      Can each point have its own weight or cost? L2-SVM; L1 versus L2 loss; weighted SVM;
      hinge versus squared hinge; regularised intercept;
    checking-by-the-gap: >
      How do I test a derived dual numerically?
    a-smooth-loss: >
      What is the dual of logistic regression? convex conjugate; Fenchel duality; entropy;
    regression: >
      Can I use an SVM for regression?
      How do I predict a continuous value, a number instead of a class?
      What is the dual of the lasso? What is the dual of SVR? What is ε? support vector regression;
      SVR; ε-insensitive loss; epsilon tube; L1 penalty or regularisation; sparse weights;
      SVM regression;
    margins-that-move: >
      What is the ν-SVM? What does ν mean? ν-SVM versus C-SVM;
    a-ball-in-place-of-a-band: >
      What is support vector data description? SVDD; smallest or minimum enclosing ball; sphere;
      outlier detection without labels; unsupervised;
    more-than-two-classes: >
      Can an SVM do multiclass classification? What if I have three or more classes?
      How does an SVM handle more than two classes? Is it only for binary classification?
      multi-class; several, multiple or many classes; Crammer and Singer; multiclass SVM;
    marking-an-answer: >
      How do I check my own derivation? Is the dual that I derived on paper correct?
      Can the library grade, verify or mark my homework answer? Where is the mistake in my dual?
    your-own-problem: >
      How do I derive the dual of my own problem? Can SymPy derive a dual automatically?
      How do I define a custom loss, objective or constraint? What is the one-class SVM?
      How do I state my own optimisation problem? Which losses can the symbolic engine handle?
      symbolic derivation of a new primal; anomaly detection; novelty detection;
    exercise-8-2: >
      quantile regression; pinball loss;
    exercise-8-3: >
      dual of ridge regression; least-squares SVM;

  09-your-data:
    your-own-data: >
      How do I use an SVM on my own data set? How do I apply it to real data?
      How do I train a model on my own data? practical workflow; end-to-end tutorial;
      practical tips and advice; real-world example; case study; breast-cancer tumour example;
    the-table: >
      How do I load my CSV file, Excel spreadsheet or pandas DataFrame?
      How do I split the data into training and test sets? How do I read in my own table or file?
      Why keep a test set? train/test split; hold-out set;
    turn-the-columns-into-numbers: >
      How do I handle categorical features? How do I preprocess, prepare or clean my data?
      text or string columns; dates; one-hot encoding; target encoding; non-numeric columns;
      ID columns;
    scale-the-features: >
      Should I scale, normalise or standardise my features? Why does feature scaling matter?
      What if the features have different units or ranges? How do I deal with missing values?
      How do I avoid data leakage? Is an SVM sensitive to the scale of the features? StandardScaler;
      z-score; NaN; blank or empty cells; imputation; pipeline; feature scaling; standardisation;
      normalisation;
    mind-the-rarer-class: >
      How do I handle imbalanced classes?
      What if one class is rare, or has far more examples than the other?
      Why does my model always predict the majority class? Why is everything given the same label?
      Why is accuracy misleading? Which metric should I use?
      What if false negatives cost more than false positives? What is cross-validation?
      What does a balanced class weight do? How should I measure accuracy? class imbalance;
      unbalanced or skewed data; class weights; minority class; balanced accuracy; recall;
      cost-sensitive; different C for each class; unequal class sizes; fraud or rare disease;
    choose-c: >
      How do I choose C? What is the best value of C? What is a good C to try?
      How do I tune C by cross-validation? How do I evaluate the model on the test set?
      How do I report its accuracy? How can I tell whether my model overfits?
      How do I predict labels for new rows? What range of C should I search?
      How do I find the optimal C? How do I avoid overfitting in practice?
      How well does my model perform? hyperparameter tuning; grid search; k-fold; validation curve;
      model selection; one-standard-error rule; test accuracy;
    read-the-support-vectors: >
      How do I find mislabelled rows? How do I interpret or inspect the fitted model?
      Which rows are hardest to classify? wrong or noisy labels; label errors; suspicious examples;
    our-numbers-and-scikit-learn-s: >
      What do scikit-learn's attributes mean in the book's notation? What is in dual coef?
      How do I get the alphas out of sklearn's SVC? Why is dual coef negative?
      Why do my numbers not match scikit-learn's? How do I get w and b from scikit-learn?
      How do I get the support vectors from SVC? coef and intercept attributes;
    why-do-svc-and-linearsvc-disagree: >
      What is the difference between SVC and LinearSVC? Why does LinearSVC give different results?
      LIBSVM versus LIBLINEAR;
    exercise-9-2: >
      Should I use a linear or an RBF kernel? Which kernel is better for my data?

  10-dual-as-distance:
    the-dual-as-a-distance: >
      What is the geometric interpretation of the dual? What does the dual mean geometrically?
      Is there a picture of the dual? How can I visualise the dual?
      Why is the dual a distance between the classes? intuition for the dual; geometry;
      geometric view of the SVM;
    convex-hulls: >
      What is a convex hull? What do convex hulls have to do with the SVM?
      closest or nearest points of the two classes;
    rescaling-the-dual: >
      Why is the dual the shortest distance between two hulls? nearest point problem; polytopes;
    the-cap-shrinks-the-hulls: >
      What is a reduced convex hull? What if the hulls overlap?
      What does the bound C do geometrically? shrunken hulls;
    which-goes-with-which-c: >
      How is μ related to C?
    is-the-boundary-halfway-between: >
      Is the boundary in the middle, midway between the classes? perpendicular bisector;
    when-is-w-zero: >
      When exactly is the weight vector zero? When does w vanish or collapse?
    counting-support-vectors: >
      How many support vectors will there be? What fraction of the points are support vectors?
      Why do I have so many support vectors? How is ν related to C? ν-property; margin errors;
      NuSVC;
    exercise-10-2: >
      Is the margin's width the distance between the convex hulls?

  11-loss-plus-penalty:
    loss-plus-penalty: >
      What is the statistical view of the SVM? What is a surrogate loss? 0-1 loss; zero-one loss;
      hinge loss versus logistic loss;
    eliminating-the-slack: >
      How is the SVM regularised empirical risk minimisation? What is regularisation?
      Why is C an inverse regularisation strength?
      How is C related to the regularisation parameter λ?
      How do I write the SVM without constraints? How do I eliminate the slack variables?
      Why is the norm of w a regulariser? the unconstrained form; ERM; L2 penalty; ridge;
      weight decay; overfitting and underfitting; bias-variance trade-off; SVM as loss plus penalty;
      hinge loss plus regulariser; L2 regularisation;
    the-staircase-is-a-slope: >
      What is a subgradient? Is the hinge differentiable?
      What is the derivative at its kink or corner?
      How do I minimise the hinge loss, when it is not differentiable? gradient of the hinge loss;
      subdifferential; non-smooth;
    logistic-regression: >
      What is the difference between an SVM and logistic regression? Which is better?
      Why has logistic regression no support vectors?
      When should I use an SVM rather than logistic regression?
      Why is the hinge sparse and the logistic loss not? log loss; cross-entropy;
      SVM versus logistic regression;
    is-the-score-a-probability: >
      How do I get probabilities from an SVM? Is the decision value a probability or a confidence?
      Are the scores calibrated? What does the output score mean? How sure is a prediction?
      Can an SVM output class probabilities? calibration; Platt scaling; log-odds; Bayes classifier;
      predict proba; confidence of a prediction;
    training-in-ten-lines: >
      Can I train an SVM with gradient descent?
      How do I solve the primal directly, without the dual?
      How do I train on millions of points, one at a time? stochastic gradient descent; SGD;
      Pegasos; online learning; learning rate; epochs; subgradient descent; mini-batch;
    why-does-a-wide-band-help: >
      Why does a large margin generalise better? Why maximise the margin? Why is a wide margin good?
      Why do SVMs not overfit in high dimensions? generalisation bound; learning theory;
      VC dimension; theoretical guarantee on unseen data; curse of dimensionality;
      sample complexity;
    exercise-11-1: >
      What if I duplicate the training data? Should C depend on the number of training points?
      sample size and C;
    exercise-11-3: >
      How do unequal misclassification costs shift the threshold?

  hard-margin:
    the-hard-margin-and-duality: >
      background on margins and duality; refresher; primer; the hard margin from the beginning;
    the-distance-to-a-plane: >
      How far is a point from the hyperplane?
      Why is w perpendicular, orthogonal or normal to the boundary? What is the geometric margin?
      formula for the distance from a point to a line or plane;
    why-is-the-margin-1: >
      Why is the margin fixed at 1? Where does the 1 in the constraint come from?
      Why is the width 2 over the norm of w? Why does minimising the norm of w maximise the margin?
      Why is there a half in the objective? Why is the norm squared? Why the factor 1/2?
      Can w and b be rescaled? What is the functional margin?
      Why is the constraint ≥ 1, and not ≥ 0 or some other number? Why minimise the norm of w?
      How is the width of the margin derived? Why are the margins at +1 and -1?
      canonical hyperplane; 2/||w||; formula for the size of the margin;
    duality-in-one-variable: >
      What is duality? How do Lagrange multipliers work? simple example of Lagrange multipliers;
      gentle introduction to Lagrangian duality;
      intuition for constrained optimisation, in one dimension; I have never seen duality before;
      toy problem with one constraint;
    strong-duality-for-the-svm: >
      How is strong duality proved?
      direct proof that the duality gap is zero, without Slater's theorem;
    exercise-a-3: >
      What happens to the dual when the primal is infeasible? unbounded dual;

  article-notes:
    notes-on-the-article: >
      Which article is the book based on? How does the book differ from the original?
      What mistakes does the article make? the original Chinese blog post; the source article;
      errata; corrections;
    the-sign-of-the-lagrangian: >
      What is the sign error in the article? typo in the original;
    where-we-disagree: >
      What does the original article get wrong about outliers?
    what-it-leaves-out: >
      What does the article omit or skip? What is missing from the original?
    glossary: >
      What is this term called in Chinese? Chinese-English glossary; translation of the terms;
      pinyin; vocabulary; 术语表; 中英对照;

  notation:
    notation: >
      What do the symbols mean? What does this letter stand for? What are n, d, u and F?
      What does s.t. mean? list or table of symbols; Greek letters; variable names;
    the-six-cases: >
      What do the colours and markers in the figures mean? legend;
    our-words-and-the-standard-ones: >
      What are the standard terms for band, pull and cap? terminology; jargon;
    our-symbols-and-other-texts: >
      Why λ instead of α? Is λ the same as α in other books?
      How does the notation compare with Bishop, ESL, CS229, Andrew Ng or Li Hang?
      My course or textbook uses different symbols;

  problems:
    problems-to-set: >
      Are there practice problems? Is there an answer key? homework; assignments; problem set;
      more exercises; quiz; test myself; questions for my students; teaching a course;
      for a teacher or instructor;
    a-project: >
      project ideas for students;

  reading:
    further-reading: >
      What should I read next? Where can I learn more? references; bibliography; resources;
      literature;
    course-texts: >
      Which textbook should I read? recommended books; other books;
      lecture notes; other courses;
    papers: >
      What are the original papers? Who invented the SVM? Cortes and Vapnik; history; Platt's paper;

  library:
    using-the-library: >
      How do I install the library? Which Python version do I need? How do I import and call it?
      How do I use the library? How do I fit a model in Python? Which function should I call?
      pip install; installation; set up the package; quick start; requirements;
      minimal usage example;
    what-an-answer-promises: >
      What does the solver guarantee? How accurate is the answer? Can I trust the result?
      What does certified mean? What does the tolerance mean? Why do I get a ValueError?
    rounding: >
      floating-point error; numerical precision; round-off; machine epsilon;
    input: >
      What input formats are accepted? Does it support sparse matrices?
      Can I pass a DataFrame or a list? Can the labels be strings, or 0 and 1? data types;
    your-own-kernel: >
      How do I use a custom kernel function? Can I pass a precomputed kernel or Gram matrix?
      Why was my kernel matrix refused or repaired? callable; string kernel;
    what-a-pickle-holds: >
      How do I save and load a trained model? Does a saved model contain my training data?
      Will it open in a newer version? How do I save a classifier to a file? pickle; joblib;
      serialise; persist; store it to disk;
    limits: >
      How large a data set can it handle? How many rows or features? How much memory does it need?
      Does it use several threads or cores? Why is the first call slow? maximum size; limitations;
      How much data can the solver handle?
      RAM; parallel; GPU; Numba compilation;
    differences-from-svc: >
      Is it a drop-in replacement for scikit-learn's SVC? How does SoftMarginSVC differ from SVC?
      Is it compatible with sklearn? Which options are not supported? Why is there no max iter?
      migrating;

  api:
    api-reference: >
      API documentation; list of functions and classes; arguments, parameters and signatures;
    softsvm_lib.solve: >
      What arguments does solve take? options of the solve function;
    softsvm_lib.Solution: >
      What does solve return? attributes and fields of the result object;
    softsvm_lib.Solution.predict: >
      How do I predict the labels of new points?
    softsvm_lib.Solution.exact: >
      How do I get the exact answer in fractions? rational arithmetic;
    softsvm_lib.NotCertified: >
      What does the NotCertified error mean? Why is this exception raised?
    softsvm_lib.solve_path: >
      function to compute the whole path;
    softsvm_lib.SoftMarginSVC: >
      Can I use it in a Pipeline or GridSearchCV? scikit-learn estimator; one-vs-rest; OvO; OvR;
    softsvm_lib.SoftMarginSVC.fit: >
      How do I pass sample weights? a weight for each row;
    softsvm_lib.plots.explore: >
      How do I make an interactive figure or widget with a slider?
    softsvm_lib.plots.plot_solution: >
      How do I plot, draw or visualise the decision boundary?
    module-softsvm_lib.datasets: >
      built-in example data sets; generate toy or synthetic data;

  benchmarks:
    benchmarks: >
      How fast is the library? Is it faster than scikit-learn or LIBSVM? How long does a fit take?
      How does its speed compare with SVC? Is it fast? speed comparison; performance; timings;
      run time;
    method: >
      How were the timings measured?
    where-it-is-slow: >
      When is the library slower than scikit-learn?
    the-path-and-size: >
      How does it scale to a million rows? memory use on big data;
    the-machine: >
      What hardware were the benchmarks run on? CPU;

  contributing:
    working-on-the-book: >
      How do I contribute? How do I build the book? How do I run the tests? How do I make the PDF?
      developer set-up; lint; continuous integration; CI; pull request; report a bug or fix a typo;
    layout: >
      How is the source code organised? structure of the repository; architecture; folders;
    changing-an-output: >
      Why does nbval fail? How do I update or refresh a notebook's stored outputs? regression tests;
    adding-a-chapter: >
      How do I add or write a new chapter or page?
    changing-the-site: >
      How does the search work? How do I change the website's style?

  credits:
    credits: >
      Who wrote this? How do I cite it? authors; acknowledgements; attribution; thanks; licence;
    data: >
      Where do the data sets come from? sources of the data;
